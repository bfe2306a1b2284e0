"""Calls from one service to another."""

import asyncio
import socket
from collections.abc import AsyncGenerator
from typing import Any, TypeVar

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from t3hex.client.rpc.transport import bearer, refusal_from, split_address
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2
from t3hex.v1.batch_pb2 import Answer, Command
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex_runtime.errors import Outage
from t3hex_runtime.play.router import Router
from t3hex_runtime.rpc.paging import MAX_PAGE_SIZE
from t3hex_runtime.telemetry import tracing

Request = TypeVar("Request")
Response = TypeVar("Response")

CALL_SECONDS = 5
# A peer that refuses our credential counts as an outage, since the player's token is not at fault.
_DISTRUST = {Reason.TOKEN_INVALID, Reason.NOT_ALLOWED}
DISTRUSTED = "its T3HEX_TRUSTED_CREDENTIALS does not list this T3HEX_CREDENTIAL under the right role"


class Peer:
    def __init__(self, name: str, channel: grpc.aio.Channel, credential: str) -> None:
        self.name = name
        self.channel = channel
        self.metadata = bearer(credential)

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response:
        try:
            return await method(request, metadata=self.metadata + tracing.headers(), timeout=CALL_SECONDS)
        except grpc.aio.AioRpcError as error:
            raise self._translated(refusal_from(error), error.details()) from None

    async def command(self, router: Router, game_id: str, command: Command) -> Answer:
        """Sends a command to the game's home replica."""
        command.authorization, command.traceparent = self.metadata[0][1], tracing.traceparent()
        try:
            return await router.call(game_id, command)
        except Refusal as refusal:
            raise self._translated(refusal, refusal.message) from None

    def _translated(self, refusal: Refusal, details: str | None) -> Refusal:
        """Returns the peer's own refusal, or an outage."""
        if refusal.reason in _DISTRUST or refusal.reason == Reason.UNAVAILABLE:
            return Outage(f"its {self.name} service", DISTRUSTED if refusal.reason in _DISTRUST else details)
        return refusal


async def get_game(game: Peer, game_id: str) -> game_pb2.Game:
    method = GameServiceStub(game.channel).GetGame
    return (await game.call(method, game_pb2.GetGameRequest(game_id=game_id))).game


def live_games(game: Peer, player_id: str) -> AsyncGenerator[list[game_pb2.Game]]:
    """A player's games in play, a page at a time."""
    method = GameServiceStub(game.channel).ListLiveGames
    request = game_pb2.ListLiveGamesRequest(player_id=player_id, page_size=MAX_PAGE_SIZE)
    return pages_of_games(game, method, request)


async def pages_of_games(game: Peer, method: Any, request: Any) -> AsyncGenerator[list[game_pb2.Game]]:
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


async def addresses_behind(address: str) -> list[str]:
    """Resolves a service's address to its replicas. A name that does not resolve is kept, and reported as down."""
    found = set()
    for host, port in map(split_address, address.split(",")):
        try:
            hosts = await asyncio.get_running_loop().getaddrinfo(
                host.strip("[]"), port, type=socket.SOCK_STREAM
            )
            ips = {str(item[4][0]) for item in hosts}
            found |= {f"{ip}:{port}" for ip in ips if ":" not in ip} or {f"[{ip}]:{port}" for ip in ips}
        except OSError:
            found.add(f"{host}:{port}")
    return sorted(found)
