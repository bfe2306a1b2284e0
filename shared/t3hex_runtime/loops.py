"""Background work that outlasts failures."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from t3hex_runtime.errors import Outage
from t3hex_runtime.logs import log

_PAUSE_AFTER_FAILURE = 0.25


async def forever(work: Callable[[], Awaitable[None]], *, pause: float = 0) -> None:
    """Repeats the work. A run of failures is logged once, at its start."""
    failing = False
    while True:
        try:
            await work()
        except Exception as error:
            if not failing:
                log_failure(work.__qualname__, error)
            failing = True
            await asyncio.sleep(max(pause, _PAUSE_AFTER_FAILURE))
        else:
            if failing:
                log.info("background work has recovered", work=work.__qualname__)
            failing = False
            await asyncio.sleep(pause)


def log_failure(work: str, error: Exception) -> None:
    if isinstance(error, Outage):
        log.warning("background work is waiting out an outage", work=work, cause=repr(error.cause))
    else:
        log.error("background work failed", work=work, exc_info=error)


class Bell:
    """Wakes one loop. A ring while the loop is busy is kept for its next wait."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self, seconds: float | None = None) -> None:
        if not self._rung.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._rung.wait()
        self._rung.clear()
