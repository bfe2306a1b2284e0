"""Runs analysis on its own thread, which pauses while Zen has a move to make in a game."""

import asyncio
import secrets
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from t3hex.analysis import Analysis, Review
from t3hex.analysis.surveys import Survey
from t3hex.log.events import Instant
from t3hex.records import Record
from t3hex.rules import Position, Zen
from t3hex_bot.fair_queue import Asker, FairQueue
from t3hex_bot.places import Places
from t3hex_runtime.limits.admission import overloaded
from t3hex_runtime.telemetry.metrics import Measure
from t3hex_zen import choose_move
from t3hex_zen.studies.analysis import Analyst
from t3hex_zen.studies.review import Reviewer

T = TypeVar("T")
KeepThinking = Callable[[], bool]

_LONGEST_PAUSE_MS = 10_000
_GLANCE_SECONDS = 0.02
_QUEUE = Measure("analysis_queue", "Analyses and reviews that this replica is doing or has waiting.")


class Study:
    """The analysis queue. Reviews run one at a time, and single positions run between their moves."""

    def __init__(self, zen_is_idle: threading.Event, places: int, now: Callable[[], Instant]) -> None:
        self._zen_is_idle = zen_is_idle
        self._places = Places(places, "analyses or reviews")
        self._now = now
        self._thread = ThreadPoolExecutor(1, "analysis")
        self._reviewing = FairQueue(1)
        self._thinking = FairQueue(1)

    async def analyse(self, asker: Asker, position: Position, think_ms: int) -> Analysis:
        return await self.do(asker, lambda more: _analyst().analyse(position, more), think_ms)

    async def survey(self, asker: Asker, position: Position, think_ms: int) -> Survey:
        return await self.do(asker, lambda more: _analyst().survey(position, more), think_ms)

    async def choose(self, asker: Asker, position: Position, level: Zen, think_ms: int) -> str:
        seed = secrets.randbits(63)
        return await self.do(
            asker, lambda more: choose_move(position, level, seed=seed, keep_thinking=more), think_ms
        )

    async def do(self, asker: Asker, work: Callable[[KeepThinking], T], think_ms: int = 0) -> T:
        """Runs one piece of work on the analysis thread, in the asker's turn."""
        with self._places.held_by(asker):
            return await self._run(asker, work, think_ms)

    async def review(self, asker: Asker, record: Record, think_ms: int) -> AsyncGenerator[int | Review]:
        """Yields the number of moves judged so far, from 0, and then the review."""
        moves = len(record.position.moves)
        with self._places.held_by(asker):
            yield 0
            async with self._reviewing.place(asker):
                reviewer = await self._run(asker, lambda _: Reviewer(record, _analyst()), 0)
                for judged in range(1, moves + 1):
                    await self._run(asker, reviewer.step, think_ms)
                    yield judged
        yield reviewer.review()

    async def measure(self) -> dict[Measure, float]:
        return {_QUEUE: self._places.taken}

    async def _run(self, asker: Asker, work: Callable[[KeepThinking], T], think_ms: int) -> T:
        caller_has_gone = threading.Event()
        try:
            async with self._thinking.place(asker):
                return await asyncio.wrap_future(
                    self._thread.submit(self._think, work, think_ms, caller_has_gone)
                )
        finally:
            caller_has_gone.set()

    def _think(self, work: Callable[[KeepThinking], T], think_ms: int, caller_has_gone: threading.Event) -> T:
        start, paused = self._now(), 0

        def wanted() -> bool:
            return paused <= _LONGEST_PAUSE_MS and not caller_has_gone.is_set()

        def keep_thinking() -> bool:
            nonlocal paused
            while not self._zen_is_idle.is_set() and wanted():
                since = self._now()
                self._zen_is_idle.wait(_GLANCE_SECONDS)
                paused += self._now() - since
            return wanted() and self._now() - start - paused < think_ms

        keep_thinking()  # The engine does some work before it first calls back.
        if wanted():
            result = work(keep_thinking)
            if wanted():
                return result
        raise overloaded()


def _analyst() -> Analyst:
    return Analyst(secrets.randbits(63))
