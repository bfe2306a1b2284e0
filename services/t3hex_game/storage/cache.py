"""This replica's cache of games. A cached game may be behind its log, but is never ahead of it."""

import asyncio
from collections.abc import Callable, Iterable
from weakref import WeakValueDictionary

from cachetools import LRUCache

from t3hex.ids import checked_id
from t3hex.log.entries import Entry
from t3hex.log.game_log import GameLog, Step
from t3hex.log.state import State
from t3hex.log.views import game_view
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2
from t3hex_game.delivery.encoded_update import EncodedUpdate
from t3hex_game.storage.store import Store

_STATES_KEPT = 2
_ENDED_GAMES = 200  # For the retries and rematches that soon follow an end.


class CachedGame:
    def __init__(self, game_id: str, on_end: Callable[["CachedGame"], object]) -> None:
        self._on_end = on_end
        self.game_id = game_id
        self.log = GameLog(game_id)
        # Only keeps this replica from racing itself. The log's primary key is what decides.
        self.one_at_a_time = asyncio.Lock()
        self.watchers: set[Callable[[], None]] = set()
        self._last_encoded: EncodedUpdate | None = None

    @property
    def state(self) -> State:
        return self.log.last_step.state

    def add(self, step: Step) -> None:
        self.log.add(step)
        self._announce()

    def extend(self, entries: Iterable[Entry]) -> None:
        self.log.extend(entries)
        self._announce()

    def view(self) -> game_pb2.Game:
        return game_view(self.log.last_step)

    def encoded(self, step: Step) -> EncodedUpdate:
        """Encodes a step once, for the mover's response, the published event and every watcher's update."""
        if self._last_encoded is None or self._last_encoded.step is not step:
            self._last_encoded = EncodedUpdate(step)
        return self._last_encoded

    def _announce(self) -> None:
        self.log.shed(keep=_STATES_KEPT)
        for on_change in self.watchers:
            on_change()
        if self.log.over:
            self._on_end(self)


class GameCache:
    def __init__(self, store: Store, capacity: int) -> None:
        self._store = store
        self._in_use: WeakValueDictionary[str, CachedGame] = WeakValueDictionary()
        self._in_play: LRUCache[str, CachedGame] = LRUCache(capacity)
        self._ended: LRUCache[str, CachedGame] = LRUCache(min(capacity, _ENDED_GAMES))

    def get(self, game_id: str) -> CachedGame:
        """Returns the cached game, which is empty if nothing has been loaded."""
        cached = self._in_use.get(game_id)
        if cached is None:
            cached = self._in_use[checked_id(game_id, "game")] = CachedGame(game_id, self.keep)
        return cached

    def keep(self, cached: CachedGame) -> CachedGame:
        self._in_play.pop(cached.game_id, None)
        (self._ended if cached.log.over else self._in_play)[cached.game_id] = cached
        return cached

    async def known(self, game_id: str) -> CachedGame:
        cached = self.get(game_id)
        return cached if cached.log.last_number else await self.current(game_id)

    async def current(self, game_id: str) -> CachedGame:
        """Returns the cached game, with every event that was committed before this call."""
        cached = self.get(game_id)
        if not cached.log.over:
            await self.refresh([cached])
        if not cached.log.last_number:
            raise _not_found(game_id)
        return self.keep(cached)

    async def refresh(self, games: Iterable[CachedGame]) -> None:
        behind = {cached.game_id: cached for cached in games}
        tails = await self._store.tails(
            {game_id: cached.log.last_number for game_id, cached in behind.items()}
        )
        for game_id, entries in tails.items():
            behind[game_id].extend(entries)

    async def reload(self, cached: CachedGame) -> None:
        """Reloads a cached game that the stored log does not continue, as after a restore from a backup."""
        entries = await self.stored(cached.game_id)
        cached.log = GameLog(cached.game_id)
        cached.extend(entries)
        if cached.log.last_number != len(entries):
            raise Refusal(Reason.SERVER_FAULT, f"The log of game {cached.game_id} is damaged. Audit it.")

    async def stored(self, game_id: str) -> list[Entry]:
        """The rows as they are in the database, sound or not."""
        if entries := (await self._store.tails({checked_id(game_id, "game"): 0}))[game_id]:
            return entries
        raise _not_found(game_id)


def _not_found(game_id: str) -> Refusal:
    return Refusal(Reason.GAME_NOT_FOUND, f"There is no game {game_id}.")
