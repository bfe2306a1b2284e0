"""When to try a call again, and for how long."""

import asyncio
import random
import time

from t3hex.refusals import Reason, Refusal

_PASSING = {Reason.UNAVAILABLE, Reason.WATCHER_TOO_SLOW, Reason.TOKEN_EXPIRED}


class Retries:
    """The failures of one call. It gives up when they have gone on for `patience` seconds."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self.reset()

    def reset(self) -> None:
        self._since: float | None = None
        self._pause = 0.02

    async def pause_or_raise(self, refusal: Refusal) -> None:
        now = time.monotonic()
        self._since = now if self._since is None else self._since
        if refusal.reason not in _PASSING or now - self._since > self._patience:
            raise refusal
        await asyncio.sleep(self._pause * random.uniform(0.5, 1))
        self._pause = min(self._pause * 2, 1)
