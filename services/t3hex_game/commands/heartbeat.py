"""The database heartbeat. A gap in it is an outage, whose time is given back. It also sets each replica's clock."""

import asyncio
import time

from t3hex.log.commands import Credit
from t3hex.log.decider import LONGEST_RECONNECT_MS
from t3hex.log.events import Instant
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.postgres.database import Database

_INTERVAL_SECONDS = 0.25
_LONGEST_GAP_MS = 1_000
_SHORTEST_RECONNECT_MS = 3_000
_WAIT_SECONDS = 2
_OUTAGES = "SELECT start_ms, end_ms FROM game.outages ORDER BY start_ms DESC LIMIT 100"


def credit_for(start: int, end: int) -> Credit:
    """Makes the credit for an outage, with time to reconnect that grows with the outage's length."""
    return Credit(start, end + min(max(end - start, _SHORTEST_RECONNECT_MS), LONGEST_RECONNECT_MS))


class Heartbeat:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._offset = -float("inf")
        self._outages: list[tuple[int, int]] = []
        self._outage_count = 0
        self._known_until = -float("inf")
        self._committed = asyncio.Event()
        self._hurry = asyncio.Event()

    def now(self) -> Instant:
        """The database's time, so that replicas agree whatever their own clocks say."""
        return Instant(int(_ticks() + self._offset))

    async def require_recent(self) -> None:
        """Waits for a heartbeat if the last is too old to rule out an outage that this replica has missed."""
        if _ticks() <= self._known_until:
            return
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                while _ticks() > self._known_until:
                    self._hurry.set()
                    await self._committed.wait()
        except TimeoutError:
            raise Outage("its database", "the heartbeat has stopped") from None

    def outages_after(self, instant: int) -> list[tuple[int, int]]:
        """Returns the outages that ended after `instant`, oldest first."""
        if not self._outages or self._outages[-1][1] <= instant:
            return []
        return [outage for outage in self._outages if outage[1] > instant]

    async def run(self) -> None:
        await forever(self._send_and_wait)

    async def set_clock(self) -> None:
        self._offset = (
            await self._database.value("SELECT date_part('epoch', clock_timestamp()) * 1000") - _ticks()
        )

    async def _send(self) -> None:
        sent = _ticks()
        [(now, count)] = await self._database.rows("SELECT * FROM game.beat($1)", _LONGEST_GAP_MS)
        # The database read its clock between `sent` and now. Move the offset just enough to agree with that.
        self._offset = min(max(self._offset, now - _ticks()), now - sent)
        if count != self._outage_count:
            self._outages = [(start, end) for start, end in reversed(await self._database.rows(_OUTAGES))]
            self._outage_count = count
        self._known_until = sent + _LONGEST_GAP_MS
        self._committed.set()
        self._committed.clear()

    async def _send_and_wait(self) -> None:
        await self._send()
        await wait_and_clear(self._hurry, _INTERVAL_SECONDS)


def _ticks() -> float:
    return time.monotonic() * 1000
