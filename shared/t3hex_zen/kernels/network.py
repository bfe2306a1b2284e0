"""A small residual network over the frame: the mover's prospects, and a score for each cell.

Each convolution reads a cell and its six neighbours. A layer's cells lie in rows of nine, with a border of
zeros that no layer writes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.compiling import int64, part, routine
from t3hex_zen.kernels.lanes import WIDTH, load, plus, plus_scaled, store_rectified

PLANES = 18
CHANNELS = 32
BLOCKS = 4
HIDDEN = 32
TAPS = ((0, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0))
"""Rows down and columns right."""

_ROW = 9
_LAYER = 11 * _ROW * CHANNELS
_STEPS = tuple((down * _ROW + right) * CHANNELS for down, right in TAPS)
_INPUT, _ZEROS, _TRUNK, _INNER = (layer * _LAYER for layer in range(4))
_POOLED = 4 * _LAYER

Floats = NDArray[np.float32]


class Weights(NamedTuple):
    convolutions: Floats
    """Indexed by layer, output vector, tap, input channel and lane. The first layer uses only PLANES inputs."""
    biases: Floats
    """Indexed by layer and channel."""
    policy: Floats
    hidden: Floats
    """By unit: a weight for each channel's mean and each channel's greatest, and a bias."""
    value: Floats
    """A weight for each hidden unit, and a bias."""


def new_activations() -> Floats:
    return aligned(np.zeros(_POOLED + 2 * CHANNELS, np.float32))


def aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, so that no load of lanes straddles two."""
    room = np.empty(values.size + WIDTH, np.float32)
    start = -room.ctypes.data % 64 // 4
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy


@part
def _place(cell: int) -> int:
    return ((cell >> 3) * _ROW + (cell & 7) + _ROW + 1) * CHANNELS


@routine
def _convolve(weights: Weights, layer: int, cells: Floats, source: int, added: int, target: int) -> None:
    """Computes one layer, four cells at a time so that each weight is loaded once for four sums."""
    inputs = CHANNELS if layer else PLANES
    for lanes in range(0, CHANNELS, WIDTH):
        bias = load(weights.biases, layer * CHANNELS + lanes)
        first_weight = (layer * CHANNELS + lanes) * len(TAPS) * CHANNELS
        for cell in range(0, 64, 4):
            out = _place(cell) + lanes
            a = plus(bias, load(cells, added + out))
            b = plus(bias, load(cells, added + out + CHANNELS))
            c = plus(bias, load(cells, added + out + 2 * CHANNELS))
            d = plus(bias, load(cells, added + out + 3 * CHANNELS))
            for tap in range(len(TAPS)):
                start = source + _place(cell) + _STEPS[tap]
                for channel in range(inputs):
                    weight = load(weights.convolutions, first_weight + (tap * CHANNELS + channel) * WIDTH)
                    a = plus_scaled(cells, start + channel, weight, a)
                    b = plus_scaled(cells, start + channel + CHANNELS, weight, b)
                    c = plus_scaled(cells, start + channel + 2 * CHANNELS, weight, c)
                    d = plus_scaled(cells, start + channel + 3 * CHANNELS, weight, d)
            store_rectified(cells, target + out, a)
            store_rectified(cells, target + out + CHANNELS, b)
            store_rectified(cells, target + out + 2 * CHANNELS, c)
            store_rectified(cells, target + out + 3 * CHANNELS, d)


@routine
def evaluate(weights: Weights, planes: NDArray[np.int64], cells: Floats, scores: Floats) -> float:
    """Returns the mover's value, from −1 to 1, and writes each cell's logit to `scores`."""
    for cell in range(64):
        for plane in range(PLANES):
            cells[np.uint64(_INPUT + _place(cell) + plane)] = planes[plane] >> cell & 1
    _convolve(weights, int64(0), cells, int64(_INPUT), int64(_ZEROS), int64(_TRUNK))
    for block in range(BLOCKS):
        _convolve(weights, 2 * block + 1, cells, int64(_TRUNK), int64(_ZEROS), int64(_INNER))
        _convolve(weights, 2 * block + 2, cells, int64(_INNER), int64(_TRUNK), int64(_TRUNK))

    for cell in range(64):
        score = np.float32(0)
        for channel in range(CHANNELS):
            score += weights.policy[channel] * cells[np.uint64(_TRUNK + _place(cell) + channel)]
        scores[cell] = score
    for channel in range(CHANNELS):
        total = greatest = np.float32(0)
        for cell in range(64):
            activation = cells[np.uint64(_TRUNK + _place(cell) + channel)]
            total, greatest = total + activation, max(greatest, activation)
        cells[_POOLED + channel], cells[_POOLED + CHANNELS + channel] = total / 64, greatest
    value = weights.value[HIDDEN]
    for unit in range(HIDDEN):
        total = weights.hidden[unit, 2 * CHANNELS]
        for index in range(2 * CHANNELS):
            total += weights.hidden[unit, index] * cells[_POOLED + index]
        value += weights.value[unit] * max(total, np.float32(0))
    return float(np.tanh(value))
