"""ReportService."""

from t3hex.ids import checked_id, checked_player_id, derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import report_pb2 as pb
from t3hex.v1.account_pb2 import BatchGetPlayersRequest
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex_game.api.reasons import checked_reason
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.reports import Reports
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.counters import RateLimit
from t3hex_runtime.rpc.paging import Page
from t3hex_runtime.rpc.peers import Peer


class ReportHandlers:
    def __init__(
        self, reports: Reports, cache: GameCache, account: Peer, by_player: RateLimit, by_address: RateLimit
    ) -> None:
        self._reports = reports
        self._cache = cache
        self._account = account
        self._get_players = AccountServiceStub(account.channel).BatchGetPlayers
        self._by_player = by_player
        self._by_address = by_address

    async def create_report(self, request: pb.CreateReportRequest, caller: Caller) -> pb.CreateReportResponse:
        game_id, player_id, reason = request.game_id, request.player_id, checked_reason(request.reason)
        if not (game_id or player_id):
            raise Refusal(Reason.BAD_REQUEST, "Name the game or the player that the report is about.")
        if game_id:
            await self._cache.current(game_id)
        if player_id:
            lookup = BatchGetPlayersRequest(player_ids=[checked_player_id(player_id)])
            if not (await self._account.call(self._get_players, lookup)).players:
                raise Refusal(Reason.PLAYER_NOT_FOUND, f"There is no player {player_id}.")
        await self._by_player.spend(caller.player_id)
        await self._by_address.spend(caller.address)
        report_id = derive_id("report", caller.player_id, game_id, player_id)
        await self._reports.put(
            pb.Report(
                report_id=report_id,
                reporter_id=caller.player_id,
                game_id=game_id,
                player_id=player_id,
                reason=reason,
            )
        )
        return pb.CreateReportResponse(report_id=report_id)

    async def list_reports(self, request: pb.ListReportsRequest, caller: Caller) -> pb.ListReportsResponse:
        reports, token = await self._reports.page(Page.asked(request.page_size, request.page_token))
        return pb.ListReportsResponse(reports=reports, next_page_token=token)

    async def close_report(self, request: pb.CloseReportRequest, caller: Caller) -> pb.CloseReportResponse:
        return pb.CloseReportResponse(
            was_open=await self._reports.delete(checked_id(request.report_id, "report"))
        )
