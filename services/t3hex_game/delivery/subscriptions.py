"""Which batch streams get which games' updates. Keeps those games up with what other replicas commit.

A game's commits and subscriptions are normally all at its home replica. They are apart while homes change, and when
clients call `game` directly.
"""

import asyncio
import time
from collections.abc import Mapping

from t3hex_game.delivery.link import Link
from t3hex_game.storage.cache import CachedGame, GameCache, Subscriber
from t3hex_runtime.loops import forever
from t3hex_runtime.messaging.bus import Bus, Partition

# Pub/sub promises nothing, so every watched log is also read now and then; often, while Redis is away.
_REREAD_SECONDS = 5
_REREAD_SECONDS_WITHOUT_REDIS = 0.25


class Subscriptions:
    def __init__(self, cache: GameCache, bus: Bus, links: Mapping[Partition, Link]) -> None:
        self._cache = cache
        self._bus = bus
        self._links = links
        self._games: dict[str, CachedGame] = {}
        self._any = asyncio.Event()
        self._last_reread = 0.0

    def add(self, game: CachedGame, subscriber: Subscriber) -> None:
        game.subscribers.add(subscriber)
        if game.game_id not in self._games:
            self._games[game.game_id] = game
            self._links[self._bus.partition_of(game.game_id)].want(game.game_id, wanted=True)
            self._any.set()

    def remove(self, game_id: str, subscriber: Subscriber) -> None:
        if (game := self._games.get(game_id)) is not None:
            game.subscribers.discard(subscriber)
            if not game.subscribers:
                del self._games[game_id]
                self._links[self._bus.partition_of(game_id)].want(game_id, wanted=False)

    async def run(self) -> None:
        await asyncio.gather(
            forever(self._reread_all, pause=_REREAD_SECONDS_WITHOUT_REDIS),
            *(link.run(self._on_notification) for link in self._links.values()),
        )

    def _on_notification(self, game_id: str, last_number: int | None) -> None:
        game = self._games[game_id]
        if last_number is None or last_number > game.log.last_number:
            self._cache.reread(game)

    async def _reread_all(self) -> None:
        if not self._games:
            self._any.clear()
            await self._any.wait()
        listening = all(link.listening for link in self._links.values())
        if not listening or time.monotonic() >= self._last_reread + _REREAD_SECONDS:
            self._last_reread = time.monotonic()
            for game in self._games.values():
                self._cache.reread(game)
