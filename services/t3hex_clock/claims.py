"""Claims timeouts over calls that were opened beforehand.

grpc.aio accepts one new call for each turn of its loop. So at a `game` replica that is short of CPU, new calls
queue for seconds while open ones go on.
"""

import asyncio
import random
from collections import deque
from contextlib import suppress
from typing import TypeAlias

import grpc

from t3hex.v1.game_internal_pb2 import ClaimTimeoutsRequest, ClaimTimeoutsResponse
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_runtime.errors import Outage
from t3hex_runtime.rpc.peers import CALL_SECONDS, Peer

SPARE_CALLS = 4
MOST_IDLE_CALLS = 32

_Call: TypeAlias = "grpc.aio.StreamStreamCall[ClaimTimeoutsRequest, ClaimTimeoutsResponse]"


class Claims:
    """A call carries one claim at a time, and is used again only after it has answered."""

    def __init__(self, game: Peer) -> None:
        self._game = game
        self._claim_timeouts = GameInternalServiceStub(game.channel).ClaimTimeouts
        self._idle: deque[_Call] = deque()

    async def keep_spares(self) -> None:
        self._forget_ended()
        spares = [self._open() for _ in range(SPARE_CALLS - len(self._idle))]
        random.shuffle(spares)  # The channel takes the replicas in turn, and retries must not fall into step.
        self._idle.extend(spares)

    async def retire_one(self) -> None:
        """A call stays with its replica, so without this one that joins later would get no claim."""
        if self._idle:
            self._idle.popleft().cancel()

    async def claim(self, game_id: str) -> Game:
        self._forget_ended()
        call = self._idle.popleft() if self._idle else self._open()
        try:
            game = await self._ask(call, game_id)
        except BaseException as error:
            # In an outage the others may lead to the same replica.
            for each in (call, *self._idle) if isinstance(error, Outage) else (call,):
                each.cancel()
            raise
        self._idle.append(call)
        if len(self._idle) > MOST_IDLE_CALLS:
            await self.retire_one()
        return game

    async def _ask(self, call: _Call, game_id: str) -> Game:
        with self._game.translating():
            async with asyncio.timeout(CALL_SECONDS):
                with suppress(asyncio.InvalidStateError):  # The call has ended, and reading tells why.
                    await call.write(ClaimTimeoutsRequest(game_id=game_id))
                answer = await call.read()
        if not isinstance(answer, ClaimTimeoutsResponse):
            raise self._game.outage("it ended a call without an answer")
        return answer.game

    def _open(self) -> _Call:
        return self._claim_timeouts(metadata=self._game.metadata)

    def _forget_ended(self) -> None:
        self._idle = deque(call for call in self._idle if not call.done())
