"""Group commit: the steps that arrive during one commit all share the next."""

import asyncio
from typing import NamedTuple

from t3hex.log.game_log import Step
from t3hex_game.delivery.publisher import Committed, Publisher
from t3hex_game.storage.cache import CachedGame
from t3hex_game.storage.store import Append, Store
from t3hex_runtime.limits.admission import overloaded
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.telemetry import tracing

_STEPS_PER_COMMIT = 512
_MOST_WAITING = 8_192
# A commit costs as much as several moves. One that was shared shows a busy server, so the next waits to fill.
_FILL_SECONDS_PER_STEP, _LONGEST_FILL_SECONDS = 0.002, 0.02
_ENOUGH_STEPS = 32


class _Waiting(NamedTuple):
    cached: CachedGame
    append: Append
    landed: asyncio.Future[bool]
    traceparent: str


class Appender:
    def __init__(self, store: Store, publisher: Publisher) -> None:
        self._store = store
        self._publisher = publisher
        self._waiting: list[_Waiting] = []
        self._wake = asyncio.Event()
        self._filled = asyncio.Event()

    async def append(self, cached: CachedGame, step: Step) -> bool:
        """True once the step is on disk; False if the log has gone on without it."""
        if len(self._waiting) >= _MOST_WAITING:
            raise overloaded()
        landed: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append(
            _Waiting(cached, Append(step, cached.log.last_hash), landed, tracing.traceparent())
        )
        self._wake.set()
        if len(self._waiting) == _ENOUGH_STEPS:
            self._filled.set()
        return await landed

    async def run(self) -> None:
        while True:
            await wait_and_clear(self._wake)
            while batch := self._next_batch():
                await self._commit(batch)
                if len(batch) > 1 and len(self._waiting) < _ENOUGH_STEPS:
                    self._filled = asyncio.Event()
                    await wait_and_clear(
                        self._filled, min(len(batch) * _FILL_SECONDS_PER_STEP, _LONGEST_FILL_SECONDS)
                    )

    def _next_batch(self) -> list[_Waiting]:
        """Holds no game twice: a cached game's lock is held for as long as its step is wanted."""
        wanted = [waiting for waiting in self._waiting if not waiting.landed.cancelled()]
        self._waiting = wanted[_STEPS_PER_COMMIT:]
        return wanted[:_STEPS_PER_COMMIT]

    async def _commit(self, batch: list[_Waiting]) -> None:
        try:
            games = await self._store.append([waiting.append for waiting in batch])
        except Exception as error:
            # It may have committed all the same. A retry will find it, and the outbox will publish it.
            for waiting in batch:
                if not waiting.landed.cancelled():
                    waiting.landed.set_exception(error)
            return
        commit = []
        for cached, (step, _), landed, traceparent in batch:
            # The mover is woken before the watchers, so that its answer and its update leave as one message.
            if not landed.cancelled():
                landed.set_result(cached.game_id in games)
            if cached.game_id in games:
                cached.add(step)
                commit.append(Committed(cached.encoded(step), traceparent))
        if commit:
            self._publisher.publish(commit)
