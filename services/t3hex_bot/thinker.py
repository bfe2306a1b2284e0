"""Runs the engine off the event loop, and shares out the time when many games are waiting."""

import asyncio
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from t3hex.log.events import Instant
from t3hex.rules import Position, Zen
from t3hex_runtime.telemetry.metrics import Measure
from t3hex_zen import choose_move

# The rest of the time before a deadline is for the queue, the commit and a retry.
_SHARE_OF_TIME_LEFT = 0.25
_QUEUE = Measure(
    "zen_queue", "Turns that this replica is thinking about.", 50, "Zen has {:,.0f} turns waiting."
)


class Thinker:
    def __init__(self, threads: int, think_ms: int, now: Callable[[], Instant]) -> None:
        self._threads = threads
        self._think_ms = think_ms
        self._now = now
        self._pool = ThreadPoolExecutor(threads, "zen")
        self._deadlines: list[int] = []
        self.idle = threading.Event()
        self.idle.set()

    async def choose(self, position: Position, level: Zen, deadline: int) -> str:
        self._deadlines.append(deadline)
        self.idle.clear()
        try:
            return await asyncio.wrap_future(self._pool.submit(self._think, position, level))
        finally:
            self._deadlines.remove(deadline)
            if not self._deadlines:
                self.idle.set()

    async def measure(self) -> dict[Measure, float]:
        return {_QUEUE: len(self._deadlines)}

    def _think(self, position: Position, level: Zen) -> str:
        start = self._now()
        return choose_move(
            position,
            level,
            seed=secrets.randbits(63),
            keep_thinking=lambda: self._now() - start < self._allowance(start),
        )

    def _allowance(self, start: int) -> float:
        """Returns the time to think. It shrinks, even mid-search, as the queue grows or its nearest deadline nears."""
        deadlines = self._deadlines.copy()
        time_left = min(deadlines, default=start) - start
        return min(self._think_ms, time_left * _SHARE_OF_TIME_LEFT) / max(1, len(deadlines) / self._threads)
