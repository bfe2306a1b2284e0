"""GameInternalService."""

from collections.abc import AsyncGenerator, AsyncIterator

from t3hex.ids import checked_id, derive_id
from t3hex.log.commands import ClaimTimeout
from t3hex.refusals import Reason, Refusal
from t3hex.setups import Setup
from t3hex.v1 import game_internal_pb2 as pb
from t3hex_game.commands.referee import Referee
from t3hex_game.storage.archive import Archive
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.paging import page_size
from t3hex_runtime.rpc.request_ids import request_id_or_new
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import subject
from t3hex_runtime.telemetry.metrics import CALLS


class InternalHandlers:
    def __init__(self, referee: Referee, archive: Archive) -> None:
        self._referee = referee
        self._archive = archive

    async def create_game(self, request: pb.CreateGameRequest, caller: Caller) -> pb.CreateGameResponse:
        setup = Setup.offered(request.setup, against_zen=False)
        if len(request.player_ids) != 2:
            raise Refusal(Reason.BAD_REQUEST, "A game needs two players.")
        first, second = (checked_id(player_id, "player") for player_id in request.player_ids)
        game_id = derive_id("match", request_id_or_new(request.request_id))
        game = await self._referee.start(game_id, setup, (first, second), rated=request.rated and setup.rated)
        return pb.CreateGameResponse(game=game)

    async def claim_timeouts(
        self, requests: AsyncIterator[pb.ClaimTimeoutsRequest], caller: Caller
    ) -> AsyncGenerator[pb.ClaimTimeoutsResponse]:
        """Each claim is logged, traced and counted as a call of its own."""
        async for request in requests:
            subject.set(("", request))
            with tracing.span("ClaimTimeouts", ""):
                game = await self._referee.end(request.game_id, ClaimTimeout())
            CALLS.labels("ClaimTimeouts", "OK").inc()
            yield pb.ClaimTimeoutsResponse(game=game)

    async def read_finished_games(
        self, request: pb.ReadFinishedGamesRequest, caller: Caller
    ) -> pb.ReadFinishedGamesResponse:
        games, cursor = await self._archive.finished_games(request.cursor, page_size(request.page_size))
        return pb.ReadFinishedGamesResponse(games=games, cursor=cursor)
