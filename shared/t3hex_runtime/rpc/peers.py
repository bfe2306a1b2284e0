"""Calls from one service to another."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from t3hex.client.rpc.transport import bearer, refusal_from
from t3hex.refusals import Reason
from t3hex.v1 import game_pb2
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex_runtime.errors import Outage
from t3hex_runtime.rpc.paging import MAX_PAGE_SIZE
from t3hex_runtime.telemetry import tracing

Request = TypeVar("Request")
Response = TypeVar("Response")

CALL_SECONDS = 5
# A peer that refuses our credential counts as an outage, since the player's token is not at fault.
_DISTRUST = {Reason.TOKEN_INVALID, Reason.NOT_ALLOWED}
_DISTRUSTED = "its T3HEX_TRUSTED_CREDENTIALS does not list this T3HEX_CREDENTIAL under the right role"


class Peer:
    def __init__(self, name: str, channel: grpc.aio.Channel, credential: str) -> None:
        self.name = name
        self.channel = channel
        self.metadata = bearer(credential)

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response:
        with self.translating():
            return await method(request, metadata=self.metadata + tracing.headers(), timeout=CALL_SECONDS)

    @contextmanager
    def translating(self) -> Iterator[None]:
        """Turns a call's failure into the peer's own refusal, or into an outage."""
        try:
            yield
        except TimeoutError:
            raise self.outage("it did not answer in time") from None
        except grpc.aio.AioRpcError as error:
            refusal = refusal_from(error)
            if refusal.reason in _DISTRUST:
                raise self.outage(_DISTRUSTED) from None
            if refusal.reason == Reason.UNAVAILABLE:
                raise self.outage(error.details()) from None
            raise refusal from None

    def outage(self, cause: str | None) -> Outage:
        return Outage(f"its {self.name} service", cause)


async def get_game(game: Peer, game_id: str) -> game_pb2.Game:
    method = GameServiceStub(game.channel).GetGame
    return (await game.call(method, game_pb2.GetGameRequest(game_id=game_id))).game


async def live_games(game: Peer, player_id: str = "") -> AsyncGenerator[list[game_pb2.Game]]:
    """Every game in play, or every one of a player's, a page at a time."""
    method = GameServiceStub(game.channel).ListLiveGames
    request = game_pb2.ListLiveGamesRequest(player_id=player_id, page_size=MAX_PAGE_SIZE)
    while True:
        page = await game.call(method, request)
        yield list(page.games)
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


async def is_serving(channel: grpc.aio.Channel, service: str = "") -> bool:
    health: Any = health_pb2_grpc.HealthStub(channel)
    try:
        answer = await health.Check(health_pb2.HealthCheckRequest(service=service), timeout=1)
    except grpc.aio.AioRpcError:
        return False
    return bool(answer.status == health_pb2.HealthCheckResponse.SERVING)
