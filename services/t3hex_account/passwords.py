"""Argon2 hashes of passwords, worked out off the event loop."""

import asyncio
import secrets
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.limits.admission import overloaded

_SHORTEST, _LONGEST = 8, 256
_MOST_WAITING = 32

T = TypeVar("T")


class Passwords:
    def __init__(self) -> None:
        self._hasher = PasswordHasher()
        # Each hash takes 64 MiB, so the threads are few.
        self._threads = ThreadPoolExecutor(2)
        self._room = asyncio.Semaphore(_MOST_WAITING)
        self._decoy = self._hasher.hash(secrets.token_hex())

    async def hash(self, password: str) -> str:
        if not _SHORTEST <= len(password) <= _LONGEST:
            raise Refusal(
                Reason.BAD_PASSWORD, f"A password must be {_SHORTEST} to {_LONGEST} characters long."
            )
        return await self._in_a_thread(self._hasher.hash, _normalised(password))

    async def matches(self, stored: str | None, password: str) -> bool:
        """Checks a password. It takes as long with no stored hash, so that timing does not show which names exist."""
        try:
            return await self._in_a_thread(self._hasher.verify, stored or self._decoy, _normalised(password))
        except VerifyMismatchError:
            return False

    async def _in_a_thread(self, work: Callable[..., T], *arguments: str) -> T:
        if self._room.locked():
            raise overloaded()
        async with self._room:
            return await asyncio.wrap_future(self._threads.submit(work, *arguments))


def _normalised(password: str) -> str:
    """Normalizes Unicode, since keyboards differ in how they encode an accent."""
    return unicodedata.normalize("NFKC", password)
