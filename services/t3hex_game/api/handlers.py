"""GameService, but for the methods on a move's route, which are in `t3hex_runtime.play.handlers`."""

from t3hex.ids import checked_player_id, derive_id
from t3hex.log.codec import SIDES_BY_CODE
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Zen
from t3hex.setups import Setup
from t3hex.v1 import game_pb2 as pb
from t3hex_game.api.exporter import Exporter
from t3hex_game.api.lists import Lists
from t3hex_game.commands.starter import Starter
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.game_lists import GameLists
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.rpc.paging import Page
from t3hex_runtime.rpc.request_ids import request_id_or_new

_LEVELS = {pb.ZEN_LEVEL_CALM: Zen.CALM, pb.ZEN_LEVEL_MASTER: Zen.MASTER}


class Handlers:
    def __init__(
        self,
        starter: Starter,
        lists: Lists,
        game_lists: GameLists,
        keys: SealKeys,
        exporter: Exporter,
        admission: Admission,
        most_zen_games: int,
        variants: pb.ListVariantsResponse,
    ) -> None:
        self._starter = starter
        self._game_lists = game_lists
        self._lists = lists
        self._keys = keys
        self._exporter = exporter
        self._admission = admission
        self._most_zen_games = most_zen_games
        self._variants = variants

    async def list_variants(self, request: pb.ListVariantsRequest, caller: Caller) -> pb.ListVariantsResponse:
        return self._variants

    async def start_zen_game(
        self, request: pb.StartZenGameRequest, caller: Caller
    ) -> pb.StartZenGameResponse:
        setup = Setup.offered(request.setup, against_zen=True)
        if request.level not in _LEVELS:
            raise Refusal(Reason.BAD_REQUEST, "Choose a level: Zen Calm or Zen Master.")
        if request.side and request.side not in SIDES_BY_CODE:
            raise Refusal(Reason.BAD_REQUEST, f"There is no side {request.side}.")
        game_id = derive_id("zen game", caller.player_id, request_id_or_new(request.request_id))
        if await self._game_lists.zen_games_of(caller.player_id, other_than=game_id) >= self._most_zen_games:
            raise Refusal(
                Reason.TOO_MANY_GAMES,
                f"You have {self._most_zen_games} games in play against Zen. Finish one.",
            )
        players = (caller.player_id, _LEVELS[request.level].player_id)
        game = await self._starter.start(
            game_id, setup, players, SIDES_BY_CODE.get(request.side), address=caller.address
        )
        return pb.StartZenGameResponse(game=game)

    async def get_game(self, request: pb.GetGameRequest, caller: Caller) -> pb.GetGameResponse:
        asking_site = "" if caller.player_id else caller.site
        return pb.GetGameResponse(game=await self._lists.game(request.game_id, asking_site))

    async def list_games(self, request: pb.ListGamesRequest, caller: Caller) -> pb.ListGamesResponse:
        page = await self._page(request, caller)
        games, token = await self._lists.games_of(caller.player_or_self(request.player_id), page)
        return pb.ListGamesResponse(games=games, next_page_token=token)

    async def list_live_games(
        self, request: pb.ListLiveGamesRequest, caller: Caller
    ) -> pb.ListLiveGamesResponse:
        page = await self._page(request, caller)
        games, token = await self._lists.live_games(
            request.player_id and checked_player_id(request.player_id), page
        )
        return pb.ListLiveGamesResponse(games=games, next_page_token=token)

    async def read_log(self, request: pb.ReadLogRequest, caller: Caller) -> pb.ReadLogResponse:
        entries, void = await self._exporter.stored(request.game_id)
        return pb.ReadLogResponse(entries=[entry.message() for entry in entries], void_ruling=void)

    async def export_game(self, request: pb.ExportGameRequest, caller: Caller) -> pb.ExportGameResponse:
        return await self._exporter.export(request.game_id, request.format)

    async def list_log_keys(self, request: pb.ListLogKeysRequest, caller: Caller) -> pb.ListLogKeysResponse:
        return pb.ListLogKeysResponse(
            keys=[pb.LogKey(key_id=key.key_id, public_key=key.raw) for key in self._keys.public]
        )

    async def _page(self, request: pb.ListGamesRequest | pb.ListLiveGamesRequest, caller: Caller) -> Page:
        """Reads the page asked for, and counts it as several calls, since each game on it may need a replay."""
        page = Page.asked(request.page_size, request.page_token)
        await self._admission.count(caller, page.size // 2)
        return page
