"""The games that this replica has in memory. A cached game may be behind its log, and after a failover, ahead."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from itertools import islice
from weakref import WeakValueDictionary

from cachetools import LRUCache
from google.protobuf.message import DecodeError

from t3hex.ids import checked_id
from t3hex.log import codec
from t3hex.log.decider import evolve
from t3hex.log.entries import NO_HASH, Entry
from t3hex.log.events import Ended, EndReason
from t3hex.log.game_log import GameLog, Step
from t3hex.log.views import encoded_view
from t3hex.refusals import Reason, Refusal
from t3hex.v1.batch_pb2 import EncodedUpdate
from t3hex.v1.events_pb2 import Event
from t3hex_game.storage.store import Store
from t3hex_runtime.loops import Settable, wait_and_clear
from t3hex_runtime.telemetry.logs import log

Subscriber = Callable[[EncodedUpdate], None]
AfterRead = Callable[[Exception | None], None]

_STATES_KEPT = 2
_ENDED_GAMES = 200  # For the retries and rematches that soon follow an end.
_GAMES_PER_READ = 512
_REPLAYED_AT_ONCE = 100  # Events, between which other work gets a turn.


class CachedGame:
    """`confirmed` is a time of `time.monotonic` after which the stored log was seen to end where this one does.

    While it is `in_doubt`, the stored log may not hold what this one does, and the next read is of the whole log.
    """

    __slots__ = ("__weakref__", "_view", "_viewed", "confirmed", "game_id", "in_doubt", "log", "subscribers")

    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.log = GameLog(game_id)
        self.confirmed = 0.0
        self.in_doubt = False
        self.subscribers: set[Subscriber] = set()
        self._viewed: Step | None = None
        self._view = b""

    def view(self, step: Step) -> bytes:
        """An encoded `Game`. The answer, the update and the published event share it."""
        if step is not self._viewed:
            self._viewed, self._view = step, encoded_view(step)
        return self._view

    def updates_from(self, number: int) -> Iterator[EncodedUpdate]:
        while number <= self.log.last_number:
            step = self.log.step_holding(number)
            yield EncodedUpdate(
                game_id=self.game_id,
                first_number=number,
                events=[entry.event for entry in step.entries[number - step.first_number :]],
                game=self.view(step),
                over=step.state.outcome is not None,
            )
            number = step.last_number + 1


class GameCache:
    def __init__(self, store: Store, capacity: int) -> None:
        self._store = store
        self._in_use: WeakValueDictionary[str, CachedGame] = WeakValueDictionary()
        self._in_play: LRUCache[str, CachedGame] = LRUCache(capacity)
        self._ended: LRUCache[str, CachedGame] = LRUCache(min(capacity, _ENDED_GAMES))
        self._to_read: defaultdict[int, dict[CachedGame, list[AfterRead]]] = defaultdict(dict)
        self._wanted = asyncio.Event()

    def get(self, game_id: str) -> CachedGame:
        """Whatever is known of the game, which may be nothing."""
        game = self._in_use.get(game_id)
        if game is None:
            game = self._in_use[checked_id(game_id, "game")] = CachedGame(game_id)
        return game

    def add(self, game: CachedGame, step: Step) -> None:
        """Adds a step that this replica has committed."""
        known = game.log.last_number
        game.log.add(step)
        self._announce(game, known)

    def extend(self, game: CachedGame, entries: list[Entry]) -> None:
        """Adds entries that have been read from the database."""
        known = game.log.last_number
        game.log.extend(entries)
        if entries and entries[-1].signature and not game.log.over:
            _end_damaged(game.log, entries[-1])
        self._announce(game, known)

    def reread(self, game: CachedGame, then: AfterRead | None = None, *, whole: bool = False) -> None:
        """Brings the game up to date with a read that begins after this call. Many games share one read.

        `whole` is for a game that the stored log may not continue, as after a restore from a backup.
        """
        self._to_read[self._store.shards.map.node_of(game.game_id)].setdefault(game, []).extend(
            [then] if then else []
        )
        game.in_doubt |= whole
        self._wanted.set()

    def doubt_all(self) -> None:
        """The database is another server now, such as a standby that may have missed the last commits."""
        for game in list(self._in_use.values()):
            game.in_doubt = True
            if game.subscribers:
                self.reread(game)

    async def current(self, game_id: str) -> GameLog:
        """The log, with every event that was committed before this call."""
        game = self.get(game_id)
        if (game.in_doubt or not game.log.over) and (error := await self.refreshed(game)):
            raise error
        if not game.log.last_number:
            raise not_found(game_id)
        return game.log

    def refreshed(self, game: CachedGame) -> Awaitable[Exception | None]:
        """`reread`, for a caller that waits."""
        self.reread(game, (read := Settable[Exception | None]()).set)
        return read

    async def stored(self, game_id: str) -> list[Entry]:
        """The rows as they are in the database, sound or not."""
        if entries := (await self._store.entries([checked_id(game_id, "game")]))[game_id]:
            return entries
        raise not_found(game_id)

    async def run(self) -> None:
        """Each node has its own reader, so that a slow one holds up only its games."""
        readers: dict[int, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                await wait_and_clear(self._wanted)
                for node, waiting in self._to_read.items():
                    if waiting and (node not in readers or readers[node].done()):
                        readers[node] = group.create_task(self._read_all(waiting))

    async def _read_all(self, waiting: dict[CachedGame, list[AfterRead]]) -> None:
        while games := list(islice(waiting, _GAMES_PER_READ)):
            await self._read({game: waiting.pop(game) for game in games})

    async def _read(self, waiting: dict[CachedGame, list[AfterRead]]) -> None:
        began, whole = time.monotonic(), {game: game.log.last_hash for game in waiting if game.in_doubt}
        try:
            tails = await self._store.tails(
                {game.game_id: 0 if game in whole else game.log.last_number for game in waiting}
            )
        except Exception as failure:
            for callbacks in waiting.values():
                for then in callbacks:
                    then(failure)
            return
        replayed = 0
        for game, callbacks in waiting.items():
            error = None
            entries = tails.get(game.game_id, [])
            if game in whole:
                error = self._take_whole(game, entries, whole[game])
            elif entries:
                self.extend(game, entries)
            game.confirmed = max(game.confirmed, began)
            for then in callbacks:
                then(error)
            if (replayed := replayed + len(entries)) >= _REPLAYED_AT_ONCE:
                replayed = 0
                await asyncio.sleep(0)

    def _take_whole(self, game: CachedGame, entries: list[Entry], last_hash: bytes) -> Refusal | None:
        """`last_hash` is where the cached log ended when the read began."""
        game.in_doubt = False
        if last_hash != NO_HASH and not any(entry.hash == last_hash for entry in entries):
            log.warning("a stored log has lost events", game_id=game.game_id, had=game.log.last_number)
            game.log = GameLog(game.game_id)
            self._ended.pop(game.game_id, None)
            for subscriber in game.subscribers:
                subscriber(EncodedUpdate(game_id=game.game_id))
        self.extend(game, entries)
        if game.log.last_number < len(entries) and not game.log.over:
            return Refusal(Reason.SERVER_FAULT, f"The log of game {game.game_id} is damaged. Audit it.")
        return None

    def _announce(self, game: CachedGame, known: int) -> None:
        """Sends the subscribers each step after event number `known`."""
        if game.subscribers:
            for update in game.updates_from(known + 1):
                for subscriber in game.subscribers:
                    subscriber(update)
        game.log.shed(keep=_STATES_KEPT)
        if game.log.over:
            self._in_play.pop(game.game_id, None)
            self._ended[game.game_id] = game
        elif game.game_id not in self._in_play and game.log.last_number:
            self._in_play[game.game_id] = game


def _end_damaged(game_log: GameLog, last: Entry) -> None:
    """If an operator has aborted a game whose log is damaged, it shows as the sound part and then that end."""
    with suppress(DecodeError, Refusal):
        end = codec.decode(Event.FromString(last.event))
        if game_log.state and isinstance(end, Ended) and end.outcome.reason is EndReason.OPERATOR:
            game_log.add(
                Step(game_log.game_id, game_log.last_number + 1, (last,), evolve(game_log.state, end))
            )


def not_found(game_id: str) -> Refusal:
    return Refusal(Reason.GAME_NOT_FOUND, f"There is no game {game_id}.")
