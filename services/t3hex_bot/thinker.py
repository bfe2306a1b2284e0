"""Runs the engine off the event loop, and shares out the time by address and then by player."""

import asyncio
import secrets
import threading
from bisect import bisect_left, insort
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from t3hex.log.events import Instant
from t3hex.rules import Position, Zen
from t3hex_bot.fair_queue import Asker, FairQueue
from t3hex_runtime.telemetry.metrics import Measure
from t3hex_zen import choose_move

# The rest of the time before a deadline is for the queue, the commit and a retry.
_SHARE_OF_TIME_LEFT = 0.25
# An address is heavy once it is this far beyond half of Zen's time. Others' work no longer gives way to it.
_HEAVY_MS = 3_000
_QUEUE = Measure(
    "zen_queue", "Turns that this replica is thinking about.", 50, "Zen has {:,.0f} turns waiting."
)


class Thinker:
    """`idle` is set while no turn is waiting, other than those of heavy addresses."""

    def __init__(self, threads: int, think_ms: int, now: Callable[[], Instant]) -> None:
        self._threads = threads
        self._think_ms = think_ms
        self._now = now
        self._pool = ThreadPoolExecutor(threads, "zen")
        self._queue = FairQueue(threads, think_ms / 1000)
        self._deadlines: dict[str, list[int]] = {}  # By address, nearest first.
        self._repaid_at: dict[str, int] = {}  # When each address will have rested for as long as Zen thought.
        self.idle = threading.Event()
        self.idle.set()

    async def choose(self, asker: Asker, position: Position, level: Zen, deadline: int) -> str:
        deadlines = self._deadlines.setdefault(asker.address, [])
        insort(deadlines, deadline)
        self._update_idle()
        try:
            async with self._queue.place(asker):
                start = self._now()
                move = await asyncio.wrap_future(self._pool.submit(self._think, asker, position, level))
                self._charge(asker.address, start)
                return move
        finally:
            del deadlines[bisect_left(deadlines, deadline)]
            if not deadlines:
                del self._deadlines[asker.address]
            self._update_idle()

    async def measure(self) -> dict[Measure, float]:
        return {_QUEUE: sum(map(len, self._deadlines.values()))}

    def _think(self, asker: Asker, position: Position, level: Zen) -> str:
        start = self._now()
        return choose_move(
            position,
            level,
            seed=secrets.randbits(63),
            keep_thinking=lambda: self._now() - start < self._allowance(asker, start),
        )

    def _allowance(self, asker: Asker, start: int) -> float:
        """Returns the time to think. It shrinks, even mid-search, as the queue grows or its nearest deadline nears."""
        nearest = [
            deadline
            for address, deadlines in self._deadlines.copy().items()
            if address == asker.address or not self._is_heavy(address, start)
            for deadline in deadlines[:1]
        ]
        time_left = min(nearest, default=start) - start
        share = min(1, self._queue.share(asker) * self._threads)
        return min(self._think_ms, time_left * _SHARE_OF_TIME_LEFT) * share

    def _charge(self, address: str, start: int) -> None:
        now = self._now()
        repaid_at = max(self._repaid_at.get(address, 0), start) + 2 * (now - start)
        self._repaid_at = {each: time for each, time in self._repaid_at.items() if time > now}
        self._repaid_at[address] = min(repaid_at, now + 2 * _HEAVY_MS)

    def _is_heavy(self, address: str, now: int) -> bool:
        return self._repaid_at.get(address, 0) > now + _HEAVY_MS

    def _update_idle(self) -> None:
        now = self._now()
        if all(self._is_heavy(address, now) for address in self._deadlines):
            self.idle.set()
        else:
            self.idle.clear()
