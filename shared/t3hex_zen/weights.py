"""Loads the network's weights, and rearranges them for the kernels."""

from functools import cache
from importlib.resources import files
from typing import IO

import numpy as np

from t3hex_zen.kernels.lanes import WIDTH
from t3hex_zen.kernels.network import CHANNELS, Weights, aligned


def read_weights(file: IO[bytes]) -> Weights:
    """Reads an `.npz` with the fields of `Weights`. Its convolutions are indexed by layer, output, tap and input."""
    with np.load(file) as stored:
        arrays = {name: stored[name].astype(np.float32) for name in Weights._fields}
    layers, _, taps, inputs = arrays["convolutions"].shape
    in_lanes = arrays["convolutions"].reshape(layers, CHANNELS // WIDTH, WIDTH, taps, inputs)
    arrays["convolutions"] = in_lanes.transpose(0, 1, 3, 4, 2).ravel()
    arrays["biases"] = arrays["biases"].ravel()
    return Weights(**{name: aligned(array) for name, array in arrays.items()})


@cache
def trained_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as file:
        return read_weights(file)
