"""The folder through which the players and the learner meet."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.network import PLANES

LESSON = np.dtype(
    [
        ("planes", np.int64, PLANES),
        ("policy", np.float16, 64),  # Sums to the weight that it should have.
        ("value", np.float16),
    ]
)
Lessons = NDArray[np.void]


class Folder:
    def __init__(self, path: Path) -> None:
        self._lessons = path / "lessons"
        self._lessons.mkdir(parents=True, exist_ok=True)
        self.weights = path / "weights.npz"
        self.learner = path / "learner.pt"

    def add(self, lessons: Lessons) -> None:
        write_whole(self._lessons / f"{time.time_ns()}.npy", lambda file: np.save(file, lessons))

    def batches(self) -> list[Path]:
        """Oldest first."""
        return sorted(self._lessons.glob("*.npy"))


def write_whole(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    """A reader sees the old file or the new one."""
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        write(file)
    draft.replace(path)
