"""Writes files so that a kill or a full disk leaves the old one whole."""

from collections.abc import Callable
from pathlib import Path
from typing import IO


def replace(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    draft = path.with_name(f"{path.name}.draft")
    with draft.open("wb") as file:
        write(file)
    draft.replace(path)
