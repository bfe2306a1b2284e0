"""Follows the deadlines, and tells `game` of each one that passes. Only `game` decides."""

import asyncio
import random
from collections import defaultdict
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import suppress
from operator import attrgetter

from prometheus_client import Histogram

from t3hex.refusals import Reason, Refusal
from t3hex.times import instant
from t3hex.v1.batch_pb2 import Command
from t3hex.v1.clock_pb2 import Clock
from t3hex.v1.events_pb2 import END_REASON_TIME
from t3hex.v1.game_internal_pb2 import PublishedEvent
from t3hex.v1.game_pb2 import Game
from t3hex_clock.readings import clock_of, run_to
from t3hex_clock.store import Store
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import forever, log_failure, wait_and_clear
from t3hex_runtime.messaging.bus import Bus, Partition
from t3hex_runtime.messaging.catching_up import games_in_play, once
from t3hex_runtime.play.router import Router
from t3hex_runtime.rpc.peers import Peer, get_game
from t3hex_runtime.telemetry.metrics import Measure

_POLL_SECONDS = 0.1
# With no deadline near, polling slows down. A replica that sets a nearer deadline wakes itself.
_FAR_MS = 1_000
_CLAIM_AGAIN_MS = 1_000
_CLAIMS_AT_ONCE = 256
_OVERDUE_MS = 2_000
_RECENT_OUTAGE_MS = 60_000

_OVERDUE = Measure(
    "overdue_games", "Games over 2 s past their deadline.", 0, "Games past their deadline: {:,.0f}."
)
_LATENESS = Histogram(
    "t3hex_timeout_lateness_seconds",
    "From a deadline until the game ended.",
    buckets=(0.2, 0.3, 0.5, 1, 2, 5, 10, 30),
)


class Timekeeper:
    def __init__(self, bus: Bus, store: Store, game: Peer, router: Router) -> None:
        self._bus = bus
        self._store = store
        self._game = game
        self._router = router
        self._now = router.clock.now
        self._near: defaultdict[Partition, asyncio.Event] = defaultdict(asyncio.Event)

    async def handle_events(self, events: Sequence[PublishedEvent]) -> None:
        games = sorted((event.game for event in events), key=attrgetter("event_number"))
        latest = {game.game_id: game for game in games}
        # An end from before the last outage may have been taken back by a failover, so `game` is asked.
        for game in games:
            if game.HasField("end_time") and instant(game.end_time) < self._router.outage_end:
                latest.pop(game.game_id, None)
                await self._claim(game.game_id)
        await self._set(latest.values())

    async def catch_up(self, partition: Partition) -> None:
        await once(self._bus, partition, "clock:catch-up", self._relist(partition))

    async def settle_outages(self) -> None:
        """After each outage, has every game given its time back at once, so that the clocks show it.

        The deadlines are made anew, since a failover may have taken back events that they came from.
        """

        settled: int = self._now() - _RECENT_OUTAGE_MS

        async def settle() -> None:
            nonlocal settled
            await self._until_not_overloaded()
            if (outage_end := self._router.outage_end) > settled:
                # Each replica takes the partitions in its own order, so that they share the work.
                for partition in random.sample(self._bus.partitions, len(self._bus.partitions)):
                    await once(self._bus, partition, "clock:settle", self._settle(partition))
                settled = outage_end
            await wait_and_clear(self._router.outage_ended)

        await forever(settle, pause=0.5)

    async def measure(self) -> dict[Measure, float]:
        return {_OVERDUE: await self._store.count(due_by=self._now() - _OVERDUE_MS)}

    async def read(self, game_id: str) -> Clock:
        clock = None
        with suppress(Outage):
            clock = await self._store.get(game_id)
        if clock is None:
            clock = clock_of(await get_game(self._game, game_id))
        return run_to(clock, self._now())

    async def run(self, partition: Partition) -> None:
        claims: set[asyncio.Task[None]] = set()

        async def claim_due() -> None:
            """Each claim is its own task, so that a slow one holds up no other."""
            room = _CLAIMS_AT_ONCE - len(claims)
            due, earliest = await self._store.take_due(partition, self._now() - 1, _CLAIM_AGAIN_MS, room)
            for game_id in due:
                claims.add(task := asyncio.create_task(self._claim(game_id)))
                task.add_done_callback(claims.discard)
            await asyncio.sleep(_POLL_SECONDS if len(due) < room else _POLL_SECONDS / 10)
            if (wait := min(earliest + 1 - self._now(), _FAR_MS)) > 0:
                await wait_and_clear(self._near[partition], wait / 1000)

        await forever(claim_due)

    async def _relist(self, partition: Partition) -> AsyncGenerator[None]:
        async for games in games_in_play(self._game, partition):
            await self._set(games)
            yield

    async def _settle(self, partition: Partition) -> AsyncGenerator[None]:
        await self._store.drop(partition)
        pages = []
        async for games in games_in_play(self._game, partition):
            await self._set(games)
            pages.append([game.game_id for game in games])
            yield
        for game_ids in pages:
            await self._until_not_overloaded()
            await asyncio.gather(*map(self._claim, game_ids))
            yield

    async def _until_not_overloaded(self) -> None:
        """Overload can itself cause an outage, which settling every game would prolong. A move settles its own."""
        while self._router.overloaded():  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    async def _set(self, games: Iterable[Game]) -> None:
        await self._store.set(clocks := [clock_of(game) for game in games])
        near = (self._now() + 2 * _FAR_MS) // 1000
        if any(clock.to_move and clock.deadline.seconds <= near for clock in clocks):
            for wake in self._near.values():
                wake.set()

    async def _claim(self, game_id: str) -> None:
        try:
            await self._store.set([await self._clock_after_claim(game_id)])
            await self._store.release(game_id)
        except Exception as error:
            log_failure("claiming a timeout", error)

    async def _clock_after_claim(self, game_id: str) -> Clock:
        held = await self._store.get(game_id)
        try:
            answer = await self._game.command(self._router, game_id, Command(claim_timeout=game_id))
        except Refusal as refusal:
            if refusal.reason != Reason.GAME_NOT_FOUND:
                raise
            return Clock(game_id=game_id)
        game = Game.FromString(answer.game)
        if held and game.outcome.reason == END_REASON_TIME and game.event_number == held.event_number + 1:
            _LATENESS.observe((instant(game.end_time) - instant(held.deadline)) / 1000)
        return clock_of(game)
