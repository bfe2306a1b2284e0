"""GameInternalService."""

from t3hex.ids import checked_id, derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.setups import Setup
from t3hex.v1 import game_internal_pb2 as pb
from t3hex_game.commands.starter import Starter
from t3hex_game.storage.archive import Archive
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.paging import page_size
from t3hex_runtime.rpc.request_ids import request_id_or_new


class InternalHandlers:
    def __init__(self, starter: Starter, archive: Archive) -> None:
        self._starter = starter
        self._archive = archive

    async def create_game(self, request: pb.CreateGameRequest, caller: Caller) -> pb.CreateGameResponse:
        setup = Setup.offered(request.setup, against_zen=False)
        if len(request.player_ids) != 2:
            raise Refusal(Reason.BAD_REQUEST, "A game needs two players.")
        first, second = (checked_id(player_id, "player") for player_id in request.player_ids)
        game_id = derive_id("match", request_id_or_new(request.request_id))
        game = await self._starter.start(game_id, setup, (first, second), rated=request.rated and setup.rated)
        return pb.CreateGameResponse(game=game)

    async def read_finished_games(
        self, request: pb.ReadFinishedGamesRequest, caller: Caller
    ) -> pb.ReadFinishedGamesResponse:
        games, cursor = await self._archive.finished_games(request.cursor, page_size(request.page_size))
        return pb.ReadFinishedGamesResponse(games=games, cursor=cursor)
