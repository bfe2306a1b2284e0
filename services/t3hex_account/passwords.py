"""Argon2 hashes of passwords, worked out off the event loop."""

import asyncio
import secrets
import unicodedata
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from t3hex.refusals import Reason, Refusal

_SHORTEST, _LONGEST = 8, 256


class Passwords:
    def __init__(self) -> None:
        self._hasher = PasswordHasher()
        # Each hash takes 64 MiB, so the threads are few.
        self._threads = ThreadPoolExecutor(2)
        self._decoy = self._hasher.hash(secrets.token_hex())

    async def hash(self, password: str) -> str:
        if not _SHORTEST <= len(password) <= _LONGEST:
            raise Refusal(
                Reason.BAD_PASSWORD, f"A password must be {_SHORTEST} to {_LONGEST} characters long."
            )
        return await asyncio.wrap_future(self._threads.submit(self._hasher.hash, _normalised(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        """Takes as long with no stored hash as with one, so that the time does not show which names exist."""
        try:
            check = self._threads.submit(self._hasher.verify, stored or self._decoy, _normalised(password))
            return await asyncio.wrap_future(check)
        except VerifyMismatchError:
            return False


def _normalised(password: str) -> str:
    """Keyboards differ in how they encode an accent."""
    return unicodedata.normalize("NFKC", password)
