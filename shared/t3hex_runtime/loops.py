"""Background work that outlasts failures."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from t3hex_runtime.errors import Outage
from t3hex_runtime.logs import log

_PAUSE_AFTER_FAILURE = 0.25

_LAST_FAILURES: dict[object, tuple[float, str]] = {}
_RECENT_SECONDS = 5


async def forever(work: Callable[[], Awaitable[None]], *, pause: float = 0) -> None:
    """Repeats the work. A run of failures is logged once, at its start."""
    name, failing = work.__qualname__, False
    while True:
        try:
            await work()
        except Exception as error:
            if not failing:
                log_failure(name, error)
            _LAST_FAILURES[work] = time.monotonic(), f"{name} is failing: {error}"
            failing = True
            await asyncio.sleep(max(pause, _PAUSE_AFTER_FAILURE))
        else:
            if failing:
                log.info("background work has recovered", work=name)
                del _LAST_FAILURES[work]
            failing = False
            await asyncio.sleep(pause)


def failing_loops() -> list[str]:
    """A loop that has recovered may simply be waiting for work, so only a recent failure counts."""
    return sorted(
        {text for when, text in _LAST_FAILURES.values() if time.monotonic() - when < _RECENT_SECONDS}
    )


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
