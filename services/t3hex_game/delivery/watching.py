"""A watch is a place in a log. It holds no queue, so a slow watcher costs the game nothing."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from t3hex.refusals import Reason, Refusal
from t3hex.v1.game_pb2 import WatchGameRequest
from t3hex_game.delivery.relay import Relay
from t3hex_game.storage.cache import CachedGame, GameCache


class Watch:
    __slots__ = ("_cached", "_number")

    def __init__(self, cached: CachedGame, number: int) -> None:
        self._cached = cached
        self._number = number

    @property
    def behind(self) -> bool:
        return self._number <= self._cached.log.last_number

    @property
    def ended(self) -> bool:
        return self._cached.log.over and not self.behind

    def next_update(self) -> bytes:
        """An encoded `GameUpdate`, for a watch that is behind."""
        step = self._cached.log.step_holding(number := self._number)
        self._number = step.last_number + 1
        return self._cached.encoded(step).update(number)


class Watches:
    def __init__(self, cache: GameCache, relay: Relay) -> None:
        self._cache = cache
        self._relay = relay

    @asynccontextmanager
    async def open(self, request: WatchGameRequest, on_change: Callable[[], None]) -> AsyncIterator[Watch]:
        cached, number = self._cache.get(request.game_id), request.from_event_number
        if not 0 < number <= cached.log.last_number:  # Otherwise the relay brings the rest.
            await self._cache.current(request.game_id)
        if not 0 <= number <= cached.log.last_number + 1:
            message = f"A watch cannot start at event {number}: the game has {cached.log.last_number} so far."
            raise Refusal(Reason.EVENT_NOT_FOUND, message)
        with self._relay.watching(cached, on_change):
            yield Watch(cached, number or cached.log.last_step.first_number)
