"""A SIMD vector of sixteen floats for numba, in whatever vector registers the processor has.

numba vectorises loops, but cannot keep a block of sums in registers from one turn of a loop to the next.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from t3hex_zen.kernels.compiling import intrinsic

WIDTH = 16

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _VECTOR)  # type: ignore[no-untyped-call]


_LANES = _LanesType()


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(array.data, [values[1]])


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return _LANES(array, types.int64), code


@intrinsic
def store_rectified(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Stores the lanes, with zero for any that is negative."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        zero = ir.Constant(_VECTOR, None)
        rectified = builder.select(builder.fcmp_ordered(">", values[2], zero), values[2], zero)
        address = _address(context, builder, signature, values)
        builder.store(rectified, builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return types.void(array, types.int64, _LANES), code


@intrinsic
def plus(typing: Any, some: Any, others: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda context, builder, signature, values: builder.fadd(*values)


@intrinsic
def plus_scaled(typing: Any, array: Any, index: Any, lanes: Any, total: Any) -> Any:
    """`array[index] * lanes + total`."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        scale = builder.load(_address(context, builder, signature, values))
        first = builder.insert_element(ir.Constant(_VECTOR, None), scale, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = builder.module.declare_intrinsic(f"llvm.fmuladd.v{WIDTH}f32", fnty=shape)
        return builder.call(fused, [spread, values[2], values[3]])

    return _LANES(array, types.int64, _LANES, _LANES), code
