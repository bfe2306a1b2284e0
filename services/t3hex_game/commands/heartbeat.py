"""The database heartbeat, which shows up to what time every move that reached a port has been stored.

A timeout stands only once that time has passed its deadline. When it falls behind, that is an outage, and the time is
given back. Each database node has its own heartbeat, which speaks for its games. They also set the replica's clock.
"""

import asyncio
import math
import secrets
from collections.abc import Callable
from datetime import datetime

from t3hex.log.commands import Credit
from t3hex.log.decider import LONGEST_RECONNECT_MS
from t3hex.log.events import Instant
from t3hex_game.commands.paths import LATE_MS, Paths
from t3hex_game.storage.shards import COORDINATOR, LONGEST_GAP_MS, Shards
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.play.heartbeats import ticks
from t3hex_runtime.postgres.database import Database

_INTERVAL_SECONDS, _HURRIED_SECONDS = 0.25, 0.03
_FRESH_MS, _HURRIED_FRESH_MS = 100, 20
_RECENT_MS = 1_000
_FAILOVER_MS = 5_000
_SHORTEST_RECONNECT_MS = 3_000
_WAIT_SECONDS = 2
_HEARTBEAT = f"SELECT * FROM game.heartbeat($1, $2, $3, $4, $5, {LONGEST_GAP_MS}, {_FAILOVER_MS})"
_OUTAGES = "SELECT start_ms, end_ms FROM game.outages WHERE node = $1 ORDER BY start_ms DESC LIMIT 100"


def credit_for(start: int, end: int) -> Credit:
    """Makes the credit for an outage, with time to reconnect that grows with the outage's length."""
    return Credit(start, end + min(max(end - start, _SHORTEST_RECONNECT_MS), LONGEST_RECONNECT_MS))


class Replica:
    """What a replica's heartbeats share: its name, its paths, its clock and their listeners."""

    def __init__(self, database: Database, paths: Paths) -> None:
        self.name = secrets.token_hex(8)
        self.paths = paths
        self.offset = -math.inf
        self.on_commit: list[Callable[[], None]] = []
        self.on_new_server: Callable[[], None] = lambda: None
        self._database = database

    def now(self) -> Instant:
        """The database's time, so that replicas agree whatever their own clocks say."""
        return Instant(int(ticks() + self.offset))

    async def set_clock(self) -> None:
        self.offset = (
            await self._database.value("SELECT date_part('epoch', clock_timestamp()) * 1000") - ticks()
        )

    async def leave(self) -> None:
        """Tells the other replicas not to wait for this one. Call it once it takes no more commands."""
        await self._database.rows("DELETE FROM game.heartbeats WHERE replica = $1", self.name)


class Heartbeat:
    """`proven` is the time up to which all replicas have stored every move of the node's games.

    The referee sets the callbacks.
    """

    def __init__(self, database: Database, replica: Replica, shards: Shards, node: int) -> None:
        self.proven = 0
        self.outage_end = 0
        self.now = replica.now
        self.oldest_waiting: Callable[[], float] = self.now
        self.on_commit: Callable[[], None] = lambda: None
        self._database = database
        self._replica = replica
        self._paths = replica.paths
        self._shards = shards
        self._node = node
        self._outages: list[tuple[int, int]] = []
        self._server_starts: tuple[datetime, datetime | None] | None = None
        self._failures = self._failures_recorded = 0
        self._known_until = -math.inf
        self._committed = asyncio.Event()
        self._hurry = asyncio.Event()
        self._hurried = False

    def is_working(self) -> bool:
        """Whether this replica can commit. It allows one late heartbeat, so that games do not move for a pause."""
        return ticks() <= self._known_until + _RECENT_MS

    def stalled_ms(self) -> float:
        """For how long this replica or its database has just held commands up."""
        return self._paths.stalled_ms(None)

    def hurry(self) -> None:
        self._hurried = True
        self._hurry.set()

    def note_failure(self) -> None:
        """A command has been refused through no fault of its own. Nothing more is proven until one can be stored."""
        self._failures += 1

    async def require_recent(self) -> None:
        """Waits for a heartbeat if the last is too old to rule out an outage that this replica has missed."""
        if ticks() <= self._known_until:
            return
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                while ticks() > self._known_until:
                    self.hurry()
                    await self._committed.wait()
        except TimeoutError:
            self.note_failure()
            raise Outage("its database", "the heartbeat has stopped") from None

    def outages_after(self, instant: int) -> list[tuple[int, int]]:
        """Returns the outages that ended after `instant`, oldest first."""
        return (
            [outage for outage in self._outages if outage[1] > instant] if self.outage_end > instant else []
        )

    async def run(self) -> None:
        await forever(self._send_and_wait, pause=_HURRIED_SECONDS)

    async def _send(self) -> None:
        replica, key = self._replica, self._shards.map.key_of(self._node)
        proven = max(0, min(self._paths.proven() + replica.offset, self.oldest_waiting()))
        fresh, self._hurried = _HURRIED_FRESH_MS if self._hurried else _FRESH_MS, False
        worker_start = None if self._node == COORDINATOR else await self._probe(key)
        if failed := (failures := self._failures) != self._failures_recorded:
            await self._database.rows("SELECT game.try_append($1)", key)
        sent = ticks()
        [(now, proven, outage_end, server_start)] = await self._database.rows(
            _HEARTBEAT, self._node, replica.name, int(proven), failed, fresh
        )
        if ticks() - sent > LATE_MS:
            self._paths.on_slow_database(sent - _INTERVAL_SECONDS * 1000)
        # The database read its clock between `sent` and now. Move the offset just enough to agree with that.
        replica.offset = min(max(replica.offset, now - ticks()), now - sent)
        if self._server_starts not in (None, (server_start, worker_start)):
            replica.on_new_server()
        self._server_starts = server_start, worker_start
        if outage_end != self.outage_end:
            self._outages = [
                (start, end) for start, end in reversed(await self._database.rows(_OUTAGES, self._node))
            ]
        self.proven, self.outage_end, self._failures_recorded = proven, outage_end, failures
        self._known_until = sent + _RECENT_MS
        self._committed.set()
        self._committed.clear()
        for listener in (self.on_commit, *replica.on_commit):
            listener()

    async def _probe(self, key: str) -> datetime:
        """Returns when the worker started. If it has seemed to be down, that is an outage, since lists skipped it."""
        self._shards.silent_since.setdefault(self._node, ticks())
        try:
            started: datetime = await self._database.value("SELECT game.server_start($1)", key)
        except Exception:
            self._shards.silent_since[self._node] = -math.inf
            raise
        if self._shards.is_down(self._node):
            self.note_failure()
        del self._shards.silent_since[self._node]
        return started

    async def _send_and_wait(self) -> None:
        await self._send()
        await wait_and_clear(self._hurry, _INTERVAL_SECONDS - _HURRIED_SECONDS)
