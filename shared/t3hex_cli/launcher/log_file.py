"""A child's output, kept across its restarts in a private file of bounded size."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import IO

LOG_BYTES = 10_000_000


class LogFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._run_start = 0

    def begin_run(self) -> IO[bytes]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self.trim()
        output = os.fdopen(os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab")
        self._run_start = output.tell()
        return output

    def trim(self) -> None:
        # Copied and truncated, not renamed, because a running process keeps its descriptor.
        with suppress(OSError):
            if self._path.stat().st_size > LOG_BYTES:
                try:
                    shutil.copy(self._path, f"{self._path}.1")
                finally:
                    os.truncate(self._path, 0)

    def last_lines(self) -> list[str]:
        """Returns the last lines that the latest run wrote."""
        with suppress(OSError), self._path.open("rb") as log:
            log.seek(max(self._run_start, self._path.stat().st_size - 4000))
            return [line for line in log.read().decode(errors="replace").splitlines() if line.strip()][-12:]
        return []
