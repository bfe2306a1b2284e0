"""The default folders for data and programs, and the lock on a data folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import platformdirs

from t3hex_runtime.errors import StartError

# Root's home is closed to the account that PostgreSQL runs under, so root's folders are outside it.
SYSTEM_CACHE = Path("/var/cache/t3hex")
_SYSTEM_DATA = Path("/var/lib/t3hex" if sys.platform != "darwin" else "/Library/Application Support/t3hex")


def default_data_folder() -> Path:
    return _SYSTEM_DATA if os.geteuid() == 0 else platformdirs.user_data_path("t3hex")


def cache_folder() -> Path:
    if chosen := os.environ.get("T3HEX_CACHE"):
        return Path(chosen).expanduser().resolve()
    return SYSTEM_CACHE if os.geteuid() == 0 else platformdirs.user_cache_path("t3hex")


@contextmanager
def locked(folder: Path, server: str) -> Iterator[None]:
    """Locks the folder, so that no second launcher runs `server` in it. The lock ends with the process."""
    lock = filelock.FileLock(folder / f"{server.lower()}.lock", thread_local=False)
    with explaining_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise StartError(
                f"Another t3hex is running {server} in {folder}. Stop it, or choose another with --data."
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def explaining_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StartError(
            f"The folder {folder} can't be used: {error}. Choose another with --data."
        ) from error
