"""Updates watched games in the cache with what other replicas commit, and ignores all other games."""

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from google.protobuf.message import DecodeError

from t3hex.log.entries import Entry
from t3hex.v1.game_internal_pb2 import PublishedEvent
from t3hex_game.delivery.link import Link
from t3hex_game.storage.cache import CachedGame, GameCache
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.messaging.bus import Bus, Partition

# Pub/sub promises nothing, so every watched log is also read now and then; often, while Redis is away.
_REREAD_SECONDS = 5
_REREAD_SECONDS_WITHOUT_REDIS = 0.25
_GATHER_SECONDS = 0.02


class Relay:
    def __init__(self, cache: GameCache, bus: Bus, links: Mapping[Partition, Link]) -> None:
        self._cache = cache
        self._bus = bus
        self._links = links
        self._watched: dict[str, CachedGame] = {}
        self._doubtful: set[CachedGame] = set()
        self._in_doubt = asyncio.Event()
        self._last_reread = 0.0

    @contextmanager
    def watching(self, cached: CachedGame, on_change: Callable[[], None]) -> Iterator[None]:
        game_id = cached.game_id
        link = self._links[self._bus.partition_of(game_id)]
        cached.watchers.add(on_change)
        if game_id not in self._watched:
            if not self._watched:
                self._in_doubt.set()
            self._watched[game_id] = cached
            link.want(game_id, wanted=True)
        try:
            yield
        finally:
            cached.watchers.remove(on_change)
            if not cached.watchers:
                del self._watched[game_id]
                link.want(game_id, wanted=False)

    async def run(self) -> None:
        await asyncio.gather(
            forever(self._reread, pause=_GATHER_SECONDS),
            *(each.run(self._deliver) for each in self._links.values()),
        )

    def _deliver(self, game_id: str, notification: bytes | None) -> None:
        cached = self._watched[game_id]
        if notification is None or not _absorbed(cached, notification):
            self._doubtful.add(cached)
            self._in_doubt.set()

    async def _reread(self) -> None:
        await wait_and_clear(self._in_doubt, _REREAD_SECONDS_WITHOUT_REDIS if self._watched else None)
        stale, self._doubtful = self._doubtful, set()
        listening = all(each.listening for each in self._links.values())
        if time.monotonic() >= self._last_reread + (
            _REREAD_SECONDS if listening else _REREAD_SECONDS_WITHOUT_REDIS
        ):
            self._last_reread = time.monotonic()
            stale.update(self._watched.values())
        if stale:
            await self._cache.refresh(stale)


def _absorbed(cached: CachedGame, notification: bytes) -> bool:
    """False if the cached game may still be behind, because a notification was missed or is unreadable."""
    digits, _, event = notification.partition(b" ")
    try:
        if cached.log.last_number < (number := int(digits)):
            cached.extend(map(Entry.of, PublishedEvent.FromString(event).entries))
    except (DecodeError, ValueError):
        return False
    return cached.log.last_number >= number
