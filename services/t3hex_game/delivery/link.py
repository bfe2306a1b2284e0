"""One partition's connection to Redis, which both publishes and listens to just the games that are wanted.

Redis takes a connection's commands in order, so a publisher knows whether it is itself one of a game's listeners,
and sends no notification that only it would hear.
"""

import asyncio
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import hiredis

from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.messaging.bus import WAIT_SECONDS, Bus, Partition, redis_outages

Deliver = Callable[[str, int | None], None]
"""Gets a game's id and its last event number, or None for the number when notifications may have been missed."""

# A command costs its sender many times what it costs Redis, so one carries a whole commit.
# After the field and the streams' length come an entry for each key, and then three arguments for each notification.
_PUBLISH = """
for i, stream in ipairs(KEYS) do
    redis.call('XADD', stream, 'MAXLEN', '~', ARGV[2], '*', ARGV[1], ARGV[i + 2])
end
for i = #KEYS + 3, #ARGV, 3 do
    if ARGV[i + 2] == '0' or redis.call('PUBSUB', 'SHARDNUMSUB', ARGV[i])[2] > 1 then
        redis.call('SPUBLISH', ARGV[i], ARGV[i + 1])
    end
end
"""


class Batch(NamedTuple):
    """`entries` are by stream, and `notifications` give each game's last number. `own` steps are cached here."""

    entries: list[tuple[str, bytes]]
    notifications: list[tuple[str, int]]
    own: bool


class Link:
    def __init__(self, bus: Bus, partition: Partition, stream_length: int) -> None:
        self.listening = False
        self._bus = bus
        self._partition = partition
        self._stream_length = stream_length
        self._wanted: set[str] = set()
        self._to_update: set[str] = set()
        self._batches: list[tuple[Batch, asyncio.Future[bool]]] = []
        self._to_write = asyncio.Event()

    def want(self, game_id: str, *, wanted: bool) -> None:
        self._wanted.add(game_id) if wanted else self._wanted.discard(game_id)
        if self.listening:
            self._to_update.add(game_id)
            self._to_write.set()

    async def publish(self, batch: Batch) -> None:
        if self.listening:
            taken: asyncio.Future[bool] = asyncio.Future()
            self._batches.append((batch, taken))
            self._to_write.set()
            if await taken:
                return
        raise Outage("Redis", "the connection is down")

    async def run(self, deliver: Deliver) -> None:
        async def keep_the_link() -> None:
            await self.serve(deliver)

        await forever(keep_the_link)

    async def serve(self, deliver: Deliver) -> None:
        """For the life of one connection."""
        with redis_outages():
            async with self._bus.connection(self._partition) as connection:
                self.listening, self._to_update, replied = True, set(self._wanted), asyncio.Event()
                jobs = self._write(connection, replied), self._read(connection, replied, deliver)
                tasks = [asyncio.create_task(job) for job in jobs]
                try:
                    await asyncio.gather(*tasks)
                finally:
                    self.listening = False
                    for task in tasks:
                        task.cancel()
                    while self._batches:
                        self._settle(taken=False)

    async def _write(self, connection: Any, replied: asyncio.Event) -> None:
        while True:
            commands, batch = self._subscriptions(), self._batches[0][0] if self._batches else None
            if batch is not None:
                commands.append(self._publication(batch))
            if not commands:
                await wait_and_clear(self._to_write)
                continue
            async with asyncio.timeout(WAIT_SECONDS):
                await connection.send_packed_command(b"".join(map(hiredis.pack_command, commands)), False)
                if batch is not None:
                    await wait_and_clear(replied)
                    self._settle(taken=True)

    def _settle(self, *, taken: bool) -> None:
        if not (future := self._batches.pop(0)[1]).done():
            future.set_result(taken)

    def _subscriptions(self) -> list[tuple[Any, ...]]:
        """After these commands, the connection listens to exactly the games that are wanted now."""
        game_ids, self._to_update = self._to_update, set()
        changes = {"SSUBSCRIBE": game_ids & self._wanted, "SUNSUBSCRIBE": game_ids - self._wanted}
        return [(name, *map(self._partition.channel, ids)) for name, ids in changes.items() if ids]

    def _publication(self, batch: Batch) -> tuple[Any, ...]:
        keys = [self._partition.key(stream) for stream, _ in batch.entries]
        arguments: list[object] = [
            event_streams.FIELD,
            self._stream_length,
            *(entry for _, entry in batch.entries),
        ]
        for game_id, notification in batch.notifications:
            heard_here = batch.own and game_id in self._wanted
            arguments += self._partition.channel(game_id), notification, b"1" if heard_here else b"0"
        return "EVAL", _PUBLISH, len(keys), *keys, *arguments

    async def _read(self, connection: Any, replied: asyncio.Event, deliver: Deliver) -> None:
        while True:
            if (message := await connection.read_response(timeout=math.inf, push_request=True)) is None:
                replied.set()
                continue
            kind, channel, notification = message
            if (game_id := (channel or b"").rpartition(b":")[2].decode()) in self._wanted:
                if kind == b"sunsubscribe":  # Perhaps the cluster has moved the partition.
                    self.want(game_id, wanted=True)
                is_number = kind == b"smessage" and len(notification) < 10 and notification.isdigit()
                deliver(game_id, int(notification) if is_number else None)
