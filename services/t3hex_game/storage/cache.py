"""The games that this replica has in memory. A table may be behind its log, but is never ahead of it."""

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
        self._last_shown: EncodedUpdate | None = None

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

    def shown(self, step: Step) -> EncodedUpdate:
        """The answer, the fact and each watcher's update all show the same step, so it is drawn once."""
        if self._last_shown is None or self._last_shown.step is not step:
            self._last_shown = EncodedUpdate(step)
        return self._last_shown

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
        """Whatever is known of the game, which may be nothing."""
        table = self._in_use.get(game_id)
        if table is None:
            table = self._in_use[checked_id(game_id, "game")] = CachedGame(game_id, self.keep)
        return table

    def keep(self, table: CachedGame) -> CachedGame:
        self._in_play.pop(table.game_id, None)
        (self._ended if table.log.over else self._in_play)[table.game_id] = table
        return table

    async def known(self, game_id: str) -> CachedGame:
        table = self.get(game_id)
        return table if table.log.last_number else await self.current(game_id)

    async def current(self, game_id: str) -> CachedGame:
        """With every event that was committed before this call."""
        table = self.get(game_id)
        if not table.log.over:
            await self.read_on([table])
        if not table.log.last_number:
            raise _not_found(game_id)
        return self.keep(table)

    async def read_on(self, tables: Iterable[CachedGame]) -> None:
        behind = {table.game_id: table for table in tables}
        tails = await self._store.tails({game_id: table.log.last_number for game_id, table in behind.items()})
        for game_id, entries in tails.items():
            behind[game_id].extend(entries)

    async def reload(self, table: CachedGame) -> None:
        """For a table that the stored log does not continue, as after a restore from a backup."""
        entries = await self.stored(table.game_id)
        table.log = GameLog(table.game_id)
        table.extend(entries)
        if table.log.last_number != len(entries):
            raise Refusal(Reason.SERVER_FAULT, f"The log of game {table.game_id} is damaged. Audit it.")

    async def stored(self, game_id: str) -> list[Entry]:
        """The rows as they are in the database, sound or not."""
        if entries := (await self._store.tails({checked_id(game_id, "game"): 0}))[game_id]:
            return entries
        raise _not_found(game_id)


def _not_found(game_id: str) -> Refusal:
    return Refusal(Reason.GAME_NOT_FOUND, f"There is no game {game_id}.")
