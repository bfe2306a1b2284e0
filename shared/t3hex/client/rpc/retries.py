"""When to try a call again, and for how long."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from t3hex.refusals import Reason, Refusal

T = TypeVar("T")

_TRANSIENT = {Reason.UNAVAILABLE, Reason.WATCHER_TOO_SLOW, Reason.TOKEN_EXPIRED}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 1.0


class Retries:
    """Retries one call with exponential backoff, until it has been failing for `patience` seconds."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._first_failure: float | None = None
        self._pause = _FIRST_PAUSE

    async def of(self, attempt: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                return await attempt()
            except Refusal as refusal:
                await self.pause_or_raise(refusal)

    def reset(self) -> None:
        """Resets the backoff and the deadline, once a stream is working again."""
        self._first_failure = None
        self._pause = _FIRST_PAUSE

    async def pause_or_raise(self, refusal: Refusal) -> None:
        now = time.monotonic()
        self._first_failure = self._first_failure or now
        asked = refusal.retry_seconds
        if (asked is None and refusal.reason not in _TRANSIENT) or now + (
            asked or 0
        ) - self._first_failure >= self._patience:
            raise refusal
        await asyncio.sleep((asked or 0) + self._pause * random.uniform(0.5, 1))
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
