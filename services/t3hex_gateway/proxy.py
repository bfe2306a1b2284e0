"""Passes a call to the service that owns it, as bytes. That service checks the token."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import ExitStack
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor

from t3hex.client.rpc.transport import refusal_from
from t3hex.refusals import Refusal
from t3hex_gateway.new_games import NewGames
from t3hex_runtime.errors import CallAgain, Outage
from t3hex_runtime.rpc.methods import (
    FORWARDED_FOR,
    RpcHandler,
    forwarded_for,
    header,
    leads_to_new_game,
    path_of,
)
from t3hex_runtime.rpc.statuses import Context, require_small
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.telemetry import tracing

_CALL_SECONDS = 30
_SEEKS = {"t3hex.v1.MatchmakerService.Seek", "t3hex.v1.MatchmakerService.Rematch"}


def forwarding(
    method: MethodDescriptor,
    name: str,
    channel: grpc.aio.Channel,
    streams: OpenStreams,
    new_games: NewGames,
    seek_seconds: float | None,
) -> RpcHandler:
    upstream: Any = (channel.unary_stream if method.server_streaming else channel.unary_unary)(
        path_of(method)
    )
    new_game = leads_to_new_game(method)
    lifetime = seek_seconds if method.full_name in _SEEKS else None

    async def forward(request: Any, context: Context) -> Any:
        metadata = (
            ("authorization", header(context, "authorization")),
            (FORWARDED_FOR, addresses := forwarded_for(context)),
            *tracing.headers(),
        )
        require_small(request)
        try:
            with ExitStack() as unanswered:
                if new_game:
                    unanswered.enter_context(new_games.until_answered(addresses))
                if method.server_streaming:
                    async with asyncio.timeout(lifetime):
                        call = upstream(request, metadata=metadata)
                        return await streams.send(context, responses_of(call, unanswered))
                return await upstream(
                    request, metadata=metadata, timeout=context.time_remaining() or _CALL_SECONDS
                )
        except grpc.aio.AioRpcError as error:
            raise refusal_of(error, name) from None
        except TimeoutError:
            raise CallAgain from None

    return forward


def refusal_of(error: grpc.aio.AioRpcError, service: str) -> Refusal:
    """Returns the service's own refusal, or an outage if it could not be reached."""
    refusal = refusal_from(error)
    return Outage(f"its {service} service", error.details()) if "cause" in refusal.details else refusal


async def responses_of(call: Any, unanswered: ExitStack) -> AsyncGenerator[Any]:
    """Closes `unanswered` at the first response."""
    try:
        async for response in call:
            unanswered.close()
            yield response
    finally:
        call.cancel()
