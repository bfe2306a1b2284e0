"""A small residual network over the frame: the mover's prospects, the cost of a proof, and a score for each cell.

Each convolution reads a cell and its six neighbours. A layer's cells lie in rows of nine, with a border of
zeros that no layer writes. The convolutions use 16-bit fixed point, which multiplies twice as fast as floats.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.compiling import int64, part, routine
from t3hex_zen.kernels.prover.lanes import WIDTH, load, plus, plus_products, store_rectified

PLANES = 18
CHANNELS = 32
BLOCKS = 4
HIDDEN = 32
TAPS = ((0, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0))
"""Rows down and columns right."""

WEIGHT_BITS, ACTIVATION_BITS = 11, 8
"""The binary places of each."""

_ONE = 1 << ACTIVATION_BITS
_ROW = 9
_LAYER = 11 * _ROW * CHANNELS
_STEPS = tuple((down * _ROW + right) * CHANNELS for down, right in TAPS)
_INPUT, _ZEROS, _TRUNK, _INNER = (layer * _LAYER for layer in range(4))

Floats = NDArray[np.float32]
Shorts = NDArray[np.int16]
Number = TypeVar("Number", bound=np.generic)


class Weights(NamedTuple):
    convolutions: Shorts
    """Indexed by layer, output vector, tap, pair of input channels, lane and input. The first layer has PLANES."""
    biases: NDArray[np.int32]
    """Indexed by layer and channel."""
    policy: Floats
    hidden: Floats
    """By unit: a weight for each channel's mean and each channel's greatest, and a bias."""
    outputs: Floats
    """For the value and the cost: a weight for each hidden unit, and a bias."""


class Activations(NamedTuple):
    cells: Shorts
    pooled: Floats

    @staticmethod
    def new() -> "Activations":
        return Activations(aligned(np.zeros(4 * _LAYER, np.int16)), np.zeros(2 * CHANNELS, np.float32))


def aligned(values: NDArray[Number]) -> NDArray[Number]:
    """A copy that starts on a cache line, so that no load of lanes straddles two."""
    room = np.empty(values.size + 64, values.dtype)
    start = -room.ctypes.data % 64 // values.itemsize
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy


@part
def _place(cell: int) -> int:
    return ((cell >> 3) * _ROW + (cell & 7) + _ROW + 1) * CHANNELS


@routine
def _convolve(weights: Weights, layer: int, cells: Shorts, source: int, added: int, target: int) -> None:
    """Computes one layer, four cells at a time so that each weight is loaded once for four sums."""
    inputs, factors = CHANNELS if layer else PLANES, weights.convolutions
    for lanes in range(0, CHANNELS, WIDTH):
        bias = load(weights.biases, layer * CHANNELS + lanes, 0)
        first_weight = (layer * CHANNELS + lanes) * len(TAPS) * CHANNELS
        for cell in range(0, 64, 4):
            out = _place(cell) + lanes
            a = plus(bias, load(cells, added + out, WEIGHT_BITS))
            b = plus(bias, load(cells, added + out + CHANNELS, WEIGHT_BITS))
            c = plus(bias, load(cells, added + out + 2 * CHANNELS, WEIGHT_BITS))
            d = plus(bias, load(cells, added + out + 3 * CHANNELS, WEIGHT_BITS))
            for tap in range(len(TAPS)):
                start = source + _place(cell) + _STEPS[tap]
                for channel in range(0, inputs, 2):
                    weight = first_weight + (tap * CHANNELS + channel) * WIDTH
                    a = plus_products(a, cells, start + channel, factors, weight)
                    b = plus_products(b, cells, start + channel + CHANNELS, factors, weight)
                    c = plus_products(c, cells, start + channel + 2 * CHANNELS, factors, weight)
                    d = plus_products(d, cells, start + channel + 3 * CHANNELS, factors, weight)
            store_rectified(cells, target + out, a, WEIGHT_BITS)
            store_rectified(cells, target + out + CHANNELS, b, WEIGHT_BITS)
            store_rectified(cells, target + out + 2 * CHANNELS, c, WEIGHT_BITS)
            store_rectified(cells, target + out + 3 * CHANNELS, d, WEIGHT_BITS)


@routine
def evaluate(
    weights: Weights, planes: NDArray[np.int64], activations: Activations, scores: Floats
) -> tuple[float, float]:
    """Returns the mover's value, from −1 to 1, and the log₂ of a proof's size. Writes each cell's logit to `scores`."""
    cells, pooled = activations
    for cell in range(64):
        for plane in range(PLANES):
            cells[np.uint64(_INPUT + _place(cell) + plane)] = (planes[plane] >> cell & 1) * _ONE
    _convolve(weights, int64(0), cells, int64(_INPUT), int64(_ZEROS), int64(_TRUNK))
    for block in range(BLOCKS):
        _convolve(weights, 2 * block + 1, cells, int64(_TRUNK), int64(_ZEROS), int64(_INNER))
        _convolve(weights, 2 * block + 2, cells, int64(_INNER), int64(_TRUNK), int64(_TRUNK))

    for index in range(2 * CHANNELS):
        pooled[index] = 0
    for cell in range(64):
        score = np.float32(0)
        for channel in range(CHANNELS):
            activation = np.float32(cells[np.uint64(_TRUNK + _place(cell) + channel)]) * np.float32(1 / _ONE)
            score += weights.policy[channel] * activation
            pooled[channel] += activation * np.float32(1 / 64)
            pooled[CHANNELS + channel] = max(pooled[CHANNELS + channel], activation)
        scores[cell] = score
    value, cost = weights.outputs[0, HIDDEN], weights.outputs[1, HIDDEN]
    for unit in range(HIDDEN):
        total = weights.hidden[unit, 2 * CHANNELS]
        for index in range(2 * CHANNELS):
            total += weights.hidden[unit, index] * pooled[index]
        value += weights.outputs[0, unit] * max(total, np.float32(0))
        cost += weights.outputs[1, unit] * max(total, np.float32(0))
    return float(np.tanh(value)), float(cost)
