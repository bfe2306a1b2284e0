"""The folder in which the self-play processes and the learner exchange samples and weights."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.network import PLANES

SAMPLE = np.dtype(
    [
        ("planes", np.int64, PLANES),
        ("policy", np.float16, 64),  # Its sum is the sample's weight in the policy loss.
        ("value", np.float16),
    ]
)
Samples = NDArray[np.void]


class Folder:
    def __init__(self, path: Path) -> None:
        self._samples = path / "lessons"
        self._samples.mkdir(parents=True, exist_ok=True)
        self.weights = path / "weights.npz"
        self.learner = path / "learner.pt"

    def add(self, samples: Samples) -> None:
        write_whole(self._samples / f"{time.time_ns()}.npy", lambda file: np.save(file, samples))

    def batches(self) -> list[Path]:
        """Returns the files of samples, oldest first."""
        return sorted(self._samples.glob("*.npy"))


def write_whole(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    """Replaces a file atomically."""
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        write(file)
    draft.replace(path)
