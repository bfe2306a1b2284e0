"""The methods of SiteService that are about a site's games."""

from contextlib import AsyncExitStack

from t3hex.catalogue import Catalogue
from t3hex.ids import checked_id, derive_id
from t3hex.log.commands import Abort
from t3hex.log.views import game_view
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Side
from t3hex.setups import Setup
from t3hex.v1 import site_pb2 as pb
from t3hex.v1.account_internal_pb2 import CheckSitePlayersRequest, IdentifySiteRequest
from t3hex.v1.account_internal_pb2_grpc import AccountInternalServiceStub
from t3hex_game.commands.lanes import Lanes
from t3hex_game.commands.starter import Starter
from t3hex_game.sites.results import SiteResults
from t3hex_game.storage.game_lists import GameLists
from t3hex_game.storage.notes import Notes
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.paging import page_size
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.rpc.request_ids import request_id_or_new


class SiteHandlers:
    def __init__(
        self,
        starter: Starter,
        lanes: Lanes,
        lists: GameLists,
        notes: Notes,
        results: SiteResults,
        account: Peer,
        catalogue: Catalogue,
    ) -> None:
        self._catalogue = catalogue
        self._starter = starter
        self._lanes = lanes
        self._lists = lists
        self._notes = notes
        self._results = results
        self._account = account
        self._accounts = AccountInternalServiceStub(account.channel)

    async def site_of(self, fingerprint: str) -> str:
        request = IdentifySiteRequest(fingerprint=fingerprint)
        return (await self._account.call(self._accounts.IdentifySite, request)).site

    async def create_game(
        self, request: pb.SiteServiceCreateGameRequest, caller: Caller
    ) -> pb.SiteServiceCreateGameResponse:
        setup, request_id = (
            Setup.offered(request.setup, against_zen=False),
            request_id_or_new(request.request_id),
        )
        players = request.top_bottom_player_id, request.left_right_player_id
        game_id = derive_id("site game", caller.site, request_id)
        async with AsyncExitStack() as seats:
            # A retry gets its game, whatever has happened since.
            if not await self._lists.are_over([game_id]):
                if request.rated:
                    self._catalogue.require_rated(setup)
                check = CheckSitePlayersRequest(site=caller.site, player_ids=players)
                await self._account.call(self._accounts.CheckSitePlayers, check)
                rated = request.rated and not await self._starter.has_bot(players)
                if rated and (
                    other := await seats.enter_async_context(self._lists.seating(players, game_id))
                ):
                    message = (
                        f"One of the players is in the rated game {other}, and may have only one at a time."
                    )
                    raise Refusal(Reason.IN_RATED_GAME, message, {"game_id": other})
                await self._notes.add_site(game_id, caller.site, request_id, request.no_show_forfeits)
            game = await self._starter.start(game_id, setup, players, Side.TOP_BOTTOM, rated=request.rated)
        await self._notes.attached_to([game], caller.site)
        if (game.top_bottom.player_id, game.site.no_show_forfeits) != (players[0], request.no_show_forfeits):
            raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has already started a different game.")
        return pb.SiteServiceCreateGameResponse(game=game)

    async def abort_game(
        self, request: pb.SiteServiceAbortGameRequest, caller: Caller
    ) -> pb.SiteServiceAbortGameResponse:
        if await self._notes.site_of(checked_id(request.game_id, "game")) != caller.site:
            raise Refusal(Reason.GAME_NOT_FOUND, f"This site has made no game {request.game_id}.")
        step = await self._lanes.carry_out(request.game_id, Abort())
        [game] = await self._notes.attached_to([game_view(step)], caller.site)
        return pb.SiteServiceAbortGameResponse(game=game)

    async def list_results(self, request: pb.ListResultsRequest, caller: Caller) -> pb.ListResultsResponse:
        position = await self._results.position_of(caller.site, request.cursor)
        results = await self._results.after(caller.site, position, page_size(request.page_size))
        cursor = results[-1].cursor if results else request.cursor
        return pb.ListResultsResponse(games=[result.game for result in results], cursor=cursor)
