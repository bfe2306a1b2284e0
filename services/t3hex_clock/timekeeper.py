"""Follows the deadlines, and tells `game` of each one that passes. Only `game` decides."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from t3hex.log.events import Instant
from t3hex.refusals import Reason, Refusal
from t3hex.v1.clock_pb2 import Clock
from t3hex.v1.game_internal_pb2 import ClaimTimeoutRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game, GetGameRequest
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex_clock.readings import clock_of, run_to
from t3hex_clock.store import Store
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import forever, log_failure
from t3hex_runtime.peers import Peer, live_games

# A move that arrived in time may still be on its way to the disk.
_GRACE_MS = 150
_LOOK_SECONDS = 0.1
_CLAIM_AGAIN_MS = 1_000
_CLAIMS_AT_ONCE = 256


class Timekeeper:
    def __init__(self, store: Store, game: Peer, now: Callable[[], Instant]) -> None:
        self._store = store
        self._game = game
        self._get_game = GameServiceStub(game.channel).GetGame
        self._claim_timeout = GameInternalServiceStub(game.channel).ClaimTimeout
        self._now = now
        self._claims: set[asyncio.Task[None]] = set()

    async def follow(self, games: Sequence[Game]) -> None:
        await self._store.set([clock_of(game) for game in games])

    async def catch_up(self) -> None:
        async for games in live_games(self._game):
            await self.follow(games)

    async def read(self, game_id: str) -> Clock:
        clock = None
        with suppress(Outage):
            clock = await self._store.get(game_id)
        if clock is None:
            clock = clock_of((await self._game.call(self._get_game, GetGameRequest(game_id=game_id))).game)
        return run_to(clock, self._now())

    async def run(self) -> None:
        await forever(self._claim_due)

    async def _claim_due(self) -> None:
        """Each claim is its own task, so that a slow one holds up no other."""
        now, room = self._now(), _CLAIMS_AT_ONCE - len(self._claims)
        due = await self._store.take_due(now - _GRACE_MS, now + _CLAIM_AGAIN_MS, room)
        for game_id in due:
            self._claims.add(task := asyncio.create_task(self._claim(game_id)))
            task.add_done_callback(self._claims.discard)
        await asyncio.sleep(_LOOK_SECONDS if len(due) < room else _LOOK_SECONDS / 10)

    async def _claim(self, game_id: str) -> None:
        try:
            await self._store.set([await self._clock_after_claim(game_id)])
        except Exception as error:
            log_failure("claiming a timeout", error)

    async def _clock_after_claim(self, game_id: str) -> Clock:
        try:
            answer = await self._game.call(self._claim_timeout, ClaimTimeoutRequest(game_id=game_id))
        except Refusal as refusal:
            if refusal.reason != Reason.GAME_NOT_FOUND:
                raise
            return Clock(game_id=game_id)
        return clock_of(answer.game)
