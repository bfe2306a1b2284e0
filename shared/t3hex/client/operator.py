"""`Operator`, the API for operators."""

from collections.abc import AsyncGenerator, Sequence
from typing import Any, Literal, Self

from t3hex.client.games import Game
from t3hex.client.rpc.calls import Calls
from t3hex.client.rpc.connection import Connection
from t3hex.client.rpc.transport import Metadata, bearer, chosen_server
from t3hex.client.session import PAGE_SIZE
from t3hex.client.tournaments import TournamentCalls
from t3hex.exports.statements import signed_line, statement_of
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.times import instant, timestamp
from t3hex.v1 import (
    account_admin_pb2,
    account_pb2,
    clock_admin_pb2,
    events_pb2,
    game_admin_pb2,
    game_pb2,
    operations_pb2,
    rating_admin_pb2,
    report_pb2,
)
from t3hex.v1.account_admin_pb2_grpc import AccountAdminServiceStub
from t3hex.v1.clock_admin_pb2_grpc import ClockAdminServiceStub
from t3hex.v1.game_admin_pb2_grpc import GameAdminServiceStub
from t3hex.v1.operations_pb2_grpc import OperationsServiceStub
from t3hex.v1.rating_admin_pb2_grpc import RatingAdminServiceStub

_CALL_SECONDS = 600


class _Credential:
    def __init__(self, credential: str) -> None:
        self._metadata = bearer(credential)

    async def authorise(self) -> Metadata:
        return self._metadata

    def expire(self) -> None:
        """A credential does not expire."""


class Operator(TournamentCalls):
    """A connection with an operator's credential. Use it with `async with`."""

    def __init__(self, credential: str, server: str | None = None, *, patience: float = 30) -> None:
        connection = Connection(chosen_server(server), patience, _CALL_SECONDS)
        super().__init__(connection, Calls(connection, _Credential(credential)))
        channel = connection.channel
        self._game_admin = GameAdminServiceStub(channel)
        self._rating_admin = RatingAdminServiceStub(channel)
        self._account_admin = AccountAdminServiceStub(channel)
        self._operations = OperationsServiceStub(channel)
        self._clock_admin = ClockAdminServiceStub(channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._connection.close()

    async def status(self) -> Sequence[operations_pb2.ReplicaStatus]:
        return (
            await self._calls.unary(self._operations.GetStatus, operations_pb2.GetStatusRequest())
        ).replicas

    async def actions(self, count: int, page_token: str = "") -> operations_pb2.ListActionsResponse:
        """Returns one page of the audit log of operators' actions, newest first."""
        request = operations_pb2.ListActionsRequest(page_size=count, page_token=page_token)
        return await self._calls.unary(self._operations.ListActions, request)

    async def set_aside_entries(self) -> operations_pb2.ListSetAsideEntriesResponse:
        request = operations_pb2.ListSetAsideEntriesRequest()
        return await self._calls.unary(self._operations.ListSetAsideEntries, request)

    async def retry_set_aside(
        self, service: str, *, discard: bool = False
    ) -> operations_pb2.RetrySetAsideEntriesResponse:
        request = operations_pb2.RetrySetAsideEntriesRequest(service=service, discard=discard)
        return await self._calls.unary(self._operations.RetrySetAsideEntries, request)

    async def abort(self, game_id: str, note: str = "") -> game_pb2.Game:
        request = game_admin_pb2.AbortGameRequest(game_id=game_id, note=note)
        return (await self._calls.unary(self._game_admin.AbortGame, request)).game

    async def void(self, game_id: str, reason: str) -> events_pb2.VoidRuling:
        """Takes a finished game out of the ratings and its tournament. A second call gets the first ruling."""
        request = game_admin_pb2.VoidGameRequest(game_id=game_id, reason=reason)
        return (await self._calls.unary(self._game_admin.VoidGame, request)).ruling

    async def declare_restore(self, reason: str, kept: int | None = None) -> int:
        """Enters in the ledger that a restore has lost its later entries. Returns how many it is said to have kept."""
        request = game_admin_pb2.DeclareRestoreRequest(reason=reason, kept_count=kept)
        return (await self._calls.unary(self._game_admin.DeclareRestore, request)).kept_count

    async def games_of(self, player_id: str) -> AsyncGenerator[Game]:
        """A player's games, newest first, as that player sees them."""
        request = game_pb2.ListGamesRequest(player_id=player_id, page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._games.ListGames, request):
            for game in page.games:
                yield Game(game, player_id)

    async def reports(self) -> AsyncGenerator[report_pb2.Report]:
        """The players' open reports, newest first."""
        request = report_pb2.ListReportsRequest(page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._reports.ListReports, request):
            for report in page.reports:
                yield report

    async def close_report(self, report_id: str) -> bool:
        """Returns whether the report was open."""
        request = report_pb2.CloseReportRequest(report_id=report_id)
        return (await self._calls.unary(self._reports.CloseReport, request)).was_open

    async def set_ban(self, player_id: str, *, banned: bool, note: str = "") -> None:
        request = account_admin_pb2.SetBanRequest(player_id=player_id, banned=banned, note=note)
        await self._calls.unary(self._account_admin.SetBan, request)

    async def erase(self, player_id: str) -> None:
        await self._calls.unary(
            self._account_admin.EraseAccount, account_admin_pb2.EraseAccountRequest(player_id=player_id)
        )

    async def rename(self, player_id: str, name: str = "") -> account_pb2.Player:
        """With no name, it only takes the player's away."""
        request = account_admin_pb2.RenamePlayerRequest(player_id=player_id, name=name)
        return (await self._calls.unary(self._account_admin.RenamePlayer, request)).player

    async def create_recovery_code(self, player_id: str) -> str:
        request = account_admin_pb2.CreateRecoveryCodeRequest(player_id=player_id)
        return (await self._calls.unary(self._account_admin.CreateRecoveryCode, request)).recovery_code

    async def create_site_key(self, site: str) -> str:
        request = account_admin_pb2.CreateSiteKeyRequest(site=site)
        return (await self._calls.unary(self._account_admin.CreateSiteKey, request)).key

    async def site_keys(self) -> Sequence[account_admin_pb2.SiteKey]:
        request = account_admin_pb2.ListSiteKeysRequest()
        return (await self._calls.unary(self._account_admin.ListSiteKeys, request)).keys

    async def revoke_site_key(self, key_id: str) -> account_admin_pb2.SiteKey:
        request = account_admin_pb2.RevokeSiteKeyRequest(key_id=key_id)
        return (await self._calls.unary(self._account_admin.RevokeSiteKey, request)).key

    async def set_webhook(self, site: str, url: str, *, new_secret: bool = False) -> str:
        """Returns the signing secret. An empty `url` removes the webhook."""
        if (site := site.lower()) not in {key.site for key in await self.site_keys()}:
            raise Refusal(Reason.SITE_NOT_FOUND, f"There is no site {quoted(site)}. Make it a key first.")
        request = game_admin_pb2.SetWebhookRequest(site=site, url=url, new_secret=new_secret)
        return (await self._calls.unary(self._game_admin.SetWebhook, request)).secret

    async def webhooks(self) -> Sequence[game_admin_pb2.Webhook]:
        request = game_admin_pb2.ListWebhooksRequest()
        return (await self._calls.unary(self._game_admin.ListWebhooks, request)).webhooks

    async def rotate_key(self, kind: Literal["seal", "dice", "token"]) -> tuple[str, int]:
        """Returns the new key's id, and the instant at which it comes into use."""
        calls: dict[str, tuple[Any, object]] = {
            "seal": (self._game_admin.RotateSealKey, game_admin_pb2.RotateSealKeyRequest()),
            "dice": (self._game_admin.RotateDiceKey, game_admin_pb2.RotateDiceKeyRequest()),
            "token": (self._account_admin.RotateTokenKey, account_admin_pb2.RotateTokenKeyRequest()),
        }
        answer = await self._calls.unary(*calls[kind])
        return answer.key_id, instant(answer.start_time)

    def logs(self) -> AsyncGenerator[game_admin_pb2.ListLogsResponse]:
        """Every log, a page at a time."""
        return self._calls.pages(self._game_admin.ListLogs, game_admin_pb2.ListLogsRequest())

    async def restore(self, logs: Sequence[game_admin_pb2.StoredLog]) -> game_admin_pb2.RestoreLogsResponse:
        return await self._calls.unary(
            self._game_admin.RestoreLogs, game_admin_pb2.RestoreLogsRequest(logs=logs)
        )

    async def sign_statement(self, fields: dict[str, Any]) -> str:
        """Has the server sign the fields, and returns them as a line of JSON."""
        request = game_admin_pb2.SignStatementRequest(statement=statement_of(fields))
        return signed_line(fields, (await self._calls.unary(self._game_admin.SignStatement, request)).seal)

    def rebuild_game_lists(self) -> AsyncGenerator[game_admin_pb2.RebuildGameListsResponse]:
        return self._calls.pages(self._game_admin.RebuildGameLists, game_admin_pb2.RebuildGameListsRequest())

    async def rebuild_deadlines(self) -> int:
        request = clock_admin_pb2.RebuildDeadlinesRequest()
        return (await self._calls.unary(self._clock_admin.RebuildDeadlines, request)).deadline_count

    async def rebuild_ratings(self) -> None:
        await self._calls.unary(self._rating_admin.DropRatings, rating_admin_pb2.DropRatingsRequest())
        await self.catch_up_ratings()

    async def catch_up_ratings(self) -> None:
        request = rating_admin_pb2.CatchUpRatingsRequest()
        while not (await self._calls.unary(self._rating_admin.CatchUpRatings, request)).caught_up:
            pass

    async def all_ratings(self, as_of: int) -> AsyncGenerator[Sequence[rating_admin_pb2.PlayerRating]]:
        """Every rating as it was at an instant, a page at a time."""
        request = rating_admin_pb2.ListAllRatingsRequest(as_of_time=timestamp(as_of))
        async for page in self._calls.pages(self._rating_admin.ListAllRatings, request):
            yield page.ratings
