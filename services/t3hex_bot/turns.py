"""Makes Zen's move in each game where it is on turn."""

import asyncio
from collections.abc import Sequence

from t3hex.client.rpc.play_stream import PlayStream
from t3hex.client.rpc.retries import Retries
from t3hex.client.rpc.transport import Metadata
from t3hex.log.views import position_in
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Zen
from t3hex.times import instant
from t3hex.v1.game_internal_pb2 import PublishedEvent
from t3hex.v1.game_pb2 import Game, MakeMoveRequest, PlayRequest
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex_bot.thinker import Thinker
from t3hex_runtime.errors import Outage
from t3hex_runtime.messaging.event_streams import zen_to_move
from t3hex_runtime.rpc.peers import Peer, live_games
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import subject

_PATIENCE_SECONDS = 5
# The turn was taken by another replica, or the game went on without it.
_TURN_HAS_PASSED = {Reason.STALE_PLY, Reason.GAME_OVER, Reason.GAME_NOT_FOUND}


class Turns:
    def __init__(self, thinker: Thinker, game: Peer) -> None:
        self._thinker = thinker
        self._game = game
        self._stream = PlayStream(GameServiceStub(game.channel), self._authorise)
        self._in_flight: dict[tuple[str, int], asyncio.Task[None]] = {}

    async def handle_events(self, events: Sequence[PublishedEvent]) -> None:
        await asyncio.gather(
            *(self._turn(event, level) for event in events if (level := zen_to_move(event.game)))
        )

    async def catch_up(self) -> None:
        pages = [page for level in Zen async for page in live_games(self._game, level.player_id)]
        await self.handle_events([PublishedEvent(game=game) for page in pages for game in page])

    def _turn(self, event: PublishedEvent, level: Zen) -> asyncio.Task[None]:
        turn = (event.game.game_id, event.game.next_ply)
        if turn not in self._in_flight:
            self._in_flight[turn] = asyncio.create_task(self._take(event.game, level, event.traceparent))
            self._in_flight[turn].add_done_callback(lambda _: self._in_flight.pop(turn))
        return self._in_flight[turn]

    async def _take(self, game: Game, level: Zen, traceparent: str) -> None:
        subject.set((level.player_id, game))
        with tracing.span("Zen thinks", traceparent):
            move = await self._thinker.choose(position_in(game), level, instant(game.deadline))
            request = PlayRequest(
                move=MakeMoveRequest(game_id=game.game_id, ply=game.next_ply, move=move),
                traceparent=tracing.traceparent(),
            )
        try:
            await Retries(_PATIENCE_SECONDS).of(lambda: self._stream.command(request))
        except Refusal as refusal:
            if refusal.reason not in _TURN_HAS_PASSED:
                raise Outage("its game service", f"{refusal.reason}: {refusal.message}") from None

    async def _authorise(self) -> Metadata:
        return self._game.metadata
