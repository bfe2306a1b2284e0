"""What an operator can do, as methods of one object."""

from collections.abc import AsyncGenerator, Sequence
from typing import Any, Self

from t3hex.client.calls import Calls
from t3hex.client.connection import Connection
from t3hex.client.transport import Metadata, bearer, chosen_server
from t3hex.exports.statements import signed_line, statement_of
from t3hex.log.entries import Entry
from t3hex.log.seals import PublicKey
from t3hex.times import timestamp
from t3hex.v1 import clock_admin_pb2, game_admin_pb2, game_pb2, rating_admin_pb2
from t3hex.v1.clock_admin_pb2_grpc import ClockAdminServiceStub
from t3hex.v1.game_admin_pb2_grpc import GameAdminServiceStub
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex.v1.rating_admin_pb2_grpc import RatingAdminServiceStub

_CALL_SECONDS = 600


class _Credential:
    def __init__(self, credential: str) -> None:
        self._metadata = bearer(credential)

    async def authorise(self) -> Metadata:
        return self._metadata

    def expire(self) -> None:
        """A credential does not expire."""


class Operator:
    """A connection with an operator's credential. Use it with `async with`."""

    def __init__(self, credential: str, server: str | None = None, *, patience: float = 30) -> None:
        self._connection = Connection(chosen_server(server), patience, _CALL_SECONDS)
        self._calls = Calls(self._connection, _Credential(credential))
        channel = self._connection.channel
        self._games = GameServiceStub(channel)
        self._game_admin = GameAdminServiceStub(channel)
        self._rating_admin = RatingAdminServiceStub(channel)
        self._clock_admin = ClockAdminServiceStub(channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.channel.close(None)

    async def log_keys(self) -> list[PublicKey]:
        answer = await self._connection.call(self._games.ListLogKeys, game_pb2.ListLogKeysRequest())
        return [PublicKey(key.public_key) for key in answer.keys]

    async def log(self, game_id: str) -> list[Entry]:
        answer = await self._calls.unary(self._games.ReadLog, game_pb2.ReadLogRequest(game_id=game_id))
        return list(map(Entry.of, answer.entries))

    def logs(self) -> AsyncGenerator[game_admin_pb2.ListLogsResponse]:
        """Every log, a page at a time."""
        return self._calls.pages(self._game_admin.ListLogs, game_admin_pb2.ListLogsRequest())

    async def restore(self, logs: Sequence[game_admin_pb2.StoredLog]) -> int:
        """Returns how many were new."""
        request = game_admin_pb2.RestoreLogsRequest(logs=logs)
        return (await self._calls.unary(self._game_admin.RestoreLogs, request)).new_count

    async def sign(self, fields: dict[str, Any]) -> str:
        """The fields as a signed line of JSON."""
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

    async def ratings(self, as_of: int) -> AsyncGenerator[Sequence[rating_admin_pb2.PlayerRating]]:
        """Every rating as it was at an instant, a page at a time."""
        request = rating_admin_pb2.ListAllRatingsRequest(as_of_time=timestamp(as_of))
        async for page in self._calls.pages(self._rating_admin.ListAllRatings, request):
            yield page.ratings
