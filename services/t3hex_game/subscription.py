"""One partition's pub/sub connection, subscribed to just the games that are wanted."""

import asyncio
from collections.abc import Callable
from typing import Any

from t3hex_runtime.bus import Bus, Partition, redis_outages
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import Bell, forever


class Subscription:
    """`deliver` gets a game's id and a fact, or None for the fact when some may have been missed."""

    def __init__(self, bus: Bus, partition: Partition, deliver: Callable[[str, bytes | None], None]) -> None:
        self.listening = False
        self._bus = bus
        self._partition = partition
        self._deliver = deliver
        self._wanted: set[str] = set()
        self._to_update: set[str] = set()
        self._changed = Bell()

    def want(self, game_id: str, *, wanted: bool) -> None:
        self._wanted.add(game_id) if wanted else self._wanted.discard(game_id)
        if self.listening:
            self._to_update.add(game_id)
            self._changed.ring()

    async def run(self) -> None:
        await forever(self._listen)

    async def _listen(self) -> None:
        with redis_outages():
            async with self._bus.subscriber(self._partition) as pubsub:
                self.listening, self._to_update = True, set(self._wanted)
                tasks = [asyncio.create_task(work(pubsub)) for work in (self._subscribe, self._receive)]
                try:
                    await asyncio.gather(*tasks)
                except RuntimeError as error:
                    # When the connection breaks, redis-py reconnects from both tasks at once, and they collide.
                    raise Outage("Redis", error) from error
                finally:
                    self.listening = False
                    for task in tasks:
                        task.cancel()

    async def _subscribe(self, pubsub: Any) -> None:
        while True:
            game_ids, self._to_update = self._to_update, set()
            wanted, unwanted = game_ids & self._wanted, game_ids - self._wanted
            if wanted:
                await pubsub.ssubscribe(*map(self._partition.channel, wanted))
            if unwanted:
                await pubsub.sunsubscribe(*map(self._partition.channel, unwanted))
            await self._changed.wait()

    async def _receive(self, pubsub: Any) -> None:
        while True:
            message = await pubsub.get_message(timeout=None)
            game_id = message and (message["channel"] or b"").rpartition(b":")[2].decode()
            if game_id in self._wanted:
                if message["type"] == "sunsubscribe":  # Perhaps the cluster has moved the partition.
                    self.want(game_id, wanted=True)
                self._deliver(game_id, message["data"] if message["type"] == "smessage" else None)
