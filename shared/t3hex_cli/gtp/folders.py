"""The folder that a match's games are saved in."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from t3hex.refusals import Reason, Refusal


@contextmanager
def folder_for_games(named: Path | None) -> Iterator[Path]:
    """Makes the folder and checks that it is writable. A new one is removed again if it stays empty."""
    if named and any(named.glob("game-*.sgf")):
        raise Refusal(Reason.BAD_REQUEST, f"{named} holds another match's games. Name a new folder.")
    try:
        is_new = not (named and named.exists())
        folder = named or _new_folder(f"match-{datetime.now():%Y%m%d-%H%M%S}")
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        place = named or "the current folder"
        message = f"Games cannot be saved in {place}: {error.strerror}. Name another folder with --sgf."
        raise Refusal(Reason.BAD_REQUEST, message) from None
    try:
        yield folder
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _new_folder(name: str) -> Path:
    """Makes a folder with a unique name, since two matches may start in the same second."""
    folder, number = Path(name), 1
    while True:
        with suppress(FileExistsError):
            folder.mkdir()
            return folder
        number += 1
        folder = Path(f"{name}-{number}")
