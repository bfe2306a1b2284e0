"""Background loops that retry after a failure."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from t3hex_runtime.errors import Outage
from t3hex_runtime.telemetry.logs import log

T = TypeVar("T")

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
            trouble = error.trouble if isinstance(error, Outage) else f"{name} is failing: {error}"
            _LAST_FAILURES[work] = time.monotonic(), trouble
            failing = True
            await asyncio.sleep(max(pause, _PAUSE_AFTER_FAILURE))
        else:
            if failing:
                log.info("background work has recovered", work=name)
                del _LAST_FAILURES[work]
            failing = False
            await asyncio.sleep(pause)


def failing_loops() -> list[str]:
    """Describes the recent failures. Older ones are left out, since a recovered loop may be waiting for work."""
    failures = _LAST_FAILURES.copy().values()  # The metrics' thread asks too.
    return sorted({text for when, text in failures if time.monotonic() - when < _RECENT_SECONDS})


def log_failure(work: str, error: Exception) -> None:
    if isinstance(error, Outage):
        log.warning("background work is waiting out an outage", work=work, cause=repr(error.cause))
    else:
        log.error("background work failed", work=work, exc_info=error)


async def wait_and_clear(event: asyncio.Event, seconds: float | None = None) -> None:
    """Waits until the event is set or `seconds` have passed, and then clears it."""
    timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, event.set)
    try:
        await event.wait()
    finally:
        if timer is not None:
            timer.cancel()
    event.clear()


class Settable(asyncio.Future[T]):
    """A future whose `set` can be passed as a callback, since it does nothing once the waiter has gone."""

    def set(self, value: T) -> None:
        if not self.done():
            self.set_result(value)
