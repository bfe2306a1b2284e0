"""A SIMD vector of sixteen 32-bit sums for numba, in whatever vector registers the processor has.

numba vectorises loops, but cannot keep a block of sums in registers from one turn of a loop to the next.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from t3hex_zen.kernels.compiling import intrinsic

WIDTH = 16

_SHORT, _SUM = ir.IntType(16), ir.IntType(32)
_SUMS = ir.VectorType(_SUM, WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _SUMS)  # type: ignore[no-untyped-call]


_LANES = _LanesType()


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, kind: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), kind.as_pointer())


def _in_every_lane(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.Constant(_SUMS, None), builder.trunc(number, _SUM), _SUM(0))
    return builder.shuffle_vector(first, first, ir.Constant(_SUMS, None))


@intrinsic
def load(typing: Any, array: Any, start: Any, shift: Any) -> Any:
    """Loads sixteen integers, and shifts them left."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.VectorType(context.get_value_type(array.dtype), WIDTH)
        loaded = builder.load(_address(context, builder, array, values[0], values[1], kind), align=2)
        return builder.shl(builder.sext(loaded, _SUMS), _in_every_lane(builder, values[2]))

    return _LANES(array, types.int64, types.int64), code


@intrinsic
def store_rectified(typing: Any, array: Any, start: Any, lanes: Any, shift: Any) -> Any:
    """Shifts the lanes right, and stores them in 16 bits, with zero for any that is negative."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        sums, shorts = (
            builder.ashr(values[2], _in_every_lane(builder, values[3])),
            ir.VectorType(_SHORT, WIDTH),
        )
        for test, limit in ((">", 0), ("<", 32767)):
            limits = ir.Constant(_SUMS, [limit] * WIDTH)
            sums = builder.select(builder.icmp_signed(test, sums, limits), sums, limits)
        builder.store(
            builder.trunc(sums, shorts),
            _address(context, builder, array, values[0], values[1], shorts),
            align=2,
        )

    return types.void(array, types.int64, _LANES, types.int64), code


@intrinsic
def plus(typing: Any, some: Any, others: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda context, builder, signature, values: builder.add(*values)


@intrinsic
def plus_products(typing: Any, total: Any, inputs: Any, index: Any, weights: Any, start: Any) -> Any:
    """Adds to each lane the dot product of two 16-bit inputs and that lane's two weights.

    LLVM turns this shape into one multiply-add instruction where the processor has one.
    """

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shorts, wide = ir.VectorType(_SHORT, 2 * WIDTH), ir.VectorType(_SUM, 2 * WIDTH)
        pair = builder.load(_address(context, builder, inputs, values[1], values[2], _SUM), align=2)
        pairs = builder.bitcast(_in_every_lane(builder, pair), shorts)
        factors = builder.load(_address(context, builder, weights, values[3], values[4], shorts), align=2)
        products = builder.mul(builder.sext(pairs, wide), builder.sext(factors, wide))
        even, odd = (
            builder.shuffle_vector(products, products, ir.Constant(_SUMS, list(range(first, 2 * WIDTH, 2))))
            for first in (0, 1)
        )
        return builder.add(values[0], builder.add(even, odd))

    return _LANES(_LANES, inputs, types.int64, weights, types.int64), code
