"""Keeps watched tables up with what other replicas commit, and ignores all other games."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from google.protobuf.message import DecodeError
from redis.asyncio import Redis

from t3hex.log.entries import Entry
from t3hex.v1.game_internal_pb2 import Fact
from t3hex_game.tables import Table, Tables
from t3hex_runtime.facts import game_channel
from t3hex_runtime.loops import Bell, forever
from t3hex_runtime.redis_client import redis_outages

# Pub/sub promises nothing, so every watched log is also read now and then; often, while Redis is away.
_REREAD_SECONDS = 5
_REREAD_SECONDS_WITHOUT_REDIS = 0.25


class Relay:
    def __init__(self, tables: Tables, redis: Redis) -> None:
        self._tables = tables
        self._redis = redis
        self._watched: dict[bytes, Table] = {}
        self._watchers: Counter[bytes] = Counter()
        self._to_update: set[bytes] = set()
        self._doubtful: set[Table] = set()
        self._watches_changed = Bell()
        self._in_doubt = Bell()
        self._listening = False
        self._last_reread = 0.0

    @contextmanager
    def watching(self, table: Table) -> Iterator[None]:
        channel = game_channel(table.game_id).encode()
        self._count(channel, table, +1)
        try:
            yield
        finally:
            self._count(channel, table, -1)

    async def run(self) -> None:
        await asyncio.gather(forever(self._listen), forever(self._reread))

    def _count(self, channel: bytes, table: Table, change: int) -> None:
        self._watchers[channel] += change
        if self._watchers[channel] == 0:
            del self._watchers[channel], self._watched[channel]
        elif channel not in self._watched:
            self._watched[channel] = table
        else:
            return
        if self._listening:
            self._to_update.add(channel)
            self._watches_changed.ring()

    async def _listen(self) -> None:
        with redis_outages():
            async with self._redis.pubsub() as pubsub:
                await pubsub.ping()
                self._listening, self._to_update = True, set(self._watched)
                tasks = [asyncio.create_task(work(pubsub)) for work in (self._subscribe, self._receive)]
                try:
                    await asyncio.gather(*tasks)
                finally:
                    self._listening = False
                    self._in_doubt.ring()
                    for task in tasks:
                        task.cancel()

    async def _subscribe(self, pubsub: Any) -> None:
        while True:
            channels, self._to_update = self._to_update, set()
            wanted = channels & self._watched.keys()
            if wanted:
                await pubsub.subscribe(*wanted)
            if unwanted := channels - wanted:
                await pubsub.unsubscribe(*unwanted)
            await self._watches_changed.wait()

    async def _receive(self, pubsub: Any) -> None:
        while True:
            message = await pubsub.get_message(timeout=None)
            table = message and self._watched.get(message["channel"])
            # Once a subscription is confirmed, the log is read for what came before it.
            if table and not (message["type"] == "message" and _absorbed(table, message["data"])):
                self._doubtful.add(table)
                self._in_doubt.ring()

    async def _reread(self) -> None:
        period = _REREAD_SECONDS if self._listening else _REREAD_SECONDS_WITHOUT_REDIS
        await self._in_doubt.wait(max(0, self._last_reread + period - time.monotonic()))
        tables, self._doubtful = self._doubtful, set()
        if time.monotonic() >= self._last_reread + period:
            self._last_reread = time.monotonic()
            tables.update(self._watched.values())
        if tables:
            await self._tables.read_on(tables)


def _absorbed(table: Table, encoded_fact: bytes) -> bool:
    """False if the table may still be behind, because a fact was missed or is unreadable."""
    with suppress(DecodeError):
        fact = Fact.FromString(encoded_fact)
        if table.log.last_number < fact.game.event_number:
            table.extend(map(Entry.of, fact.entries))
        return table.log.last_number >= fact.game.event_number
    return False
