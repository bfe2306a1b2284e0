"""Keeps watched tables up with what other replicas commit, and ignores all other games."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from google.protobuf.message import DecodeError

from t3hex.log.entries import Entry
from t3hex.v1.game_internal_pb2 import Fact
from t3hex_game.subscription import Subscription
from t3hex_game.tables import Table, Tables
from t3hex_runtime.bus import Bus
from t3hex_runtime.loops import Bell, forever

# Pub/sub promises nothing, so every watched log is also read now and then; often, while Redis is away.
_REREAD_SECONDS = 5
_REREAD_SECONDS_WITHOUT_REDIS = 0.25


class Relay:
    def __init__(self, tables: Tables, bus: Bus) -> None:
        self._tables = tables
        self._bus = bus
        self._subscriptions = {
            partition: Subscription(bus, partition, self._deliver) for partition in bus.partitions
        }
        self._watched: dict[str, Table] = {}
        self._watchers: Counter[str] = Counter()
        self._doubtful: set[Table] = set()
        self._in_doubt = Bell()
        self._last_reread = 0.0

    @contextmanager
    def watching(self, table: Table) -> Iterator[None]:
        game_id = table.game_id
        subscription = self._subscriptions[self._bus.partition_of(game_id)]
        self._watchers[game_id] += 1
        if game_id not in self._watched:
            self._watched[game_id] = table
            subscription.want(game_id, wanted=True)
        try:
            yield
        finally:
            self._watchers[game_id] -= 1
            if not self._watchers[game_id]:
                del self._watchers[game_id], self._watched[game_id]
                subscription.want(game_id, wanted=False)

    async def run(self) -> None:
        await asyncio.gather(forever(self._reread), *(each.run() for each in self._subscriptions.values()))

    def _deliver(self, game_id: str, fact: bytes | None) -> None:
        table = self._watched[game_id]
        if fact is None or not _absorbed(table, fact):
            self._doubtful.add(table)
            self._in_doubt.ring()

    async def _reread(self) -> None:
        await self._in_doubt.wait(_REREAD_SECONDS_WITHOUT_REDIS)
        tables, self._doubtful = self._doubtful, set()
        listening = all(each.listening for each in self._subscriptions.values())
        if time.monotonic() >= self._last_reread + (
            _REREAD_SECONDS if listening else _REREAD_SECONDS_WITHOUT_REDIS
        ):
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
