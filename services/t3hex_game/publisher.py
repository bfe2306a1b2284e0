"""Publishes committed steps to Redis: at once, and from the outbox if that never happened."""

import asyncio
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from t3hex.log.game_log import Step
from t3hex.log.views import game_view
from t3hex.v1.game_internal_pb2 import Fact
from t3hex.v1.game_pb2 import Game
from t3hex_game.store import Store
from t3hex_runtime import facts
from t3hex_runtime.bus import Bus, redis_outages
from t3hex_runtime.loops import Bell, forever

# Whatever overflows these queues is still in the outbox.
_QUEUE_LENGTH = 20_000
_SWEEP_SIZE = 500
_SWEEP_SECONDS = 0.5
_MARK_SECONDS = 0.1


class Commit(NamedTuple):
    step: Step
    game: Game
    traceparent: str = ""


class Publisher:
    def __init__(self, store: Store, bus: Bus, stream_length: int) -> None:
        self._store = store
        self._bus = bus
        self._stream_length = stream_length
        self._unsent: deque[Commit] = deque(maxlen=_QUEUE_LENGTH)
        self._unmarked: deque[tuple[str, int]] = deque(maxlen=_QUEUE_LENGTH)
        self._to_send = Bell()
        self._to_mark = Bell()

    def publish(self, commit: Commit) -> None:
        self._unsent.append(commit)
        self._to_send.ring()

    async def run(self) -> None:
        await asyncio.gather(
            forever(self._send_fresh),
            forever(self._mark_published, pause=_MARK_SECONDS),
            forever(self._sweep, pause=_SWEEP_SECONDS),
        )

    async def _send_fresh(self) -> None:
        await self._to_send.wait()
        batch = [self._unsent.popleft() for _ in range(len(self._unsent))]
        await self._send(batch)
        self._unmarked.extend((step.game_id, step.last_number) for step, *_ in batch)
        self._to_mark.ring()

    async def _mark_published(self) -> None:
        await self._to_mark.wait()
        await self._store.mark_published([self._unmarked.popleft() for _ in range(len(self._unmarked))])

    async def _sweep(self) -> None:
        while commits := await self._store.overdue_commits(_SWEEP_SIZE):
            logs = {log.game_id: log for log in await self._store.logs(game_id for game_id, _ in commits)}
            steps = [logs[game_id].step_holding(number) for game_id, number in commits if game_id in logs]
            await self._send([Commit(step, game_view(step)) for step in steps])
            await self._store.mark_published(commits)

    async def _send(self, batch: Sequence[Commit]) -> None:
        pipeline = self._bus.redis.pipeline(transaction=False)
        for step, game, traceparent in batch:
            entries = [entry.message() for entry in step.entries]
            fact = Fact(entries=entries, game=game, traceparent=traceparent).SerializeToString()
            partition = self._bus.partition_of(step.game_id)
            pipeline.spublish(partition.channel(step.game_id), fact)
            for stream in facts.streams_for(game):
                pipeline.xadd(partition.key(stream), {facts.FIELD: fact}, maxlen=self._stream_length)
        with redis_outages():
            await pipeline.execute()
