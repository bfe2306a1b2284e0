"""Stores sign-ins between runs."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from t3hex.client.rpc.transport import is_loopback, split_address
from t3hex.private_files import write_private
from t3hex.refusals import Reason, Refusal


class Saved(NamedTuple):
    """A saved sign-in. The next refresh's request id is stored in advance, so a retry after a crash is safe."""

    player_id: str
    guest: bool
    server: str
    refresh_token: str
    next_request_id: str


class Keychain:
    """The sign-ins for one host, the latest first; in memory only, if there is no folder.

    Like a cookie, a sign-in is offered to any port of its host and to no other host.
    """

    def __init__(self, folder: Path | None, server: str) -> None:
        host = split_address(server.split(",")[0])[0].lower()
        name = "localhost" if is_loopback(host) else re.sub(r"[^\w.-]", "_", host)
        self._file = folder and folder / "sign-ins" / f"{name}.json"
        self._in_memory: list[Saved] = []

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[list[Saved]]:
        """Yields the sign-ins to read or change. It locks out other processes, as a refresh token works once."""
        if self._file is None:
            yield self._in_memory
            return
        from filelock import AsyncFileLock  # Slow to load, and of no use to a service.

        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with AsyncFileLock(self._file.with_suffix(".lock")):
            saved = _read(self._file)
            before = saved.copy()
            try:
                yield saved
            finally:
                if saved != before:
                    write_private(self._file, json.dumps([item._asdict() for item in saved], indent=1))


def _read(file: Path) -> list[Saved]:
    if not file.exists():
        return []
    try:
        return [Saved(**item) for item in json.loads(file.read_bytes())]
    except (ValueError, TypeError):
        raise Refusal(
            Reason.BAD_REQUEST, f"{file} is damaged. Restore it, or move it away to start afresh."
        ) from None
