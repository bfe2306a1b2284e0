"""Loads the network's weights, and rearranges them for the kernels."""

from functools import cache
from importlib.resources import files
from typing import IO

import numpy as np

from t3hex_zen.kernels.prover.lanes import WIDTH
from t3hex_zen.kernels.prover.network import ACTIVATION_BITS, CHANNELS, WEIGHT_BITS, Weights, aligned


def read_weights(file: IO[bytes]) -> Weights:
    """Reads an `.npz` with the fields of `Weights`. Its convolutions are indexed by layer, output, tap and input."""
    with np.load(file) as stored:
        convolutions, biases, *heads = (stored[name].astype(np.float32) for name in Weights._fields)
    layers, _, taps, inputs = convolutions.shape
    in_lanes = convolutions.reshape(layers, CHANNELS // WIDTH, WIDTH, taps, inputs // 2, 2)
    factors = in_lanes.transpose(0, 1, 3, 4, 2, 5).ravel() * (1 << WEIGHT_BITS)
    # The half makes the kernel's right shift round to the nearest.
    offsets = (biases.ravel() * (1 << ACTIVATION_BITS) + 0.5) * (1 << WEIGHT_BITS)
    return Weights(aligned(factors.round().astype(np.int16)), offsets.round().astype(np.int32), *heads)


@cache
def trained_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as file:
        return read_weights(file)
