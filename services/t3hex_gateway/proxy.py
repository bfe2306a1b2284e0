"""Passes a call to the service that owns it, as bytes. That service checks the token."""

from collections.abc import AsyncGenerator
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor

from t3hex.client.rpc.transport import refusal_from
from t3hex_gateway.trunk_lines import TrunkLines
from t3hex_runtime.errors import Outage
from t3hex_runtime.limits.admission import peer_host
from t3hex_runtime.rpc.methods import FORWARDED_FOR, RpcHandler, header, observed, path_of
from t3hex_runtime.rpc.statuses import Context, require_small
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.telemetry import tracing

_CALL_SECONDS = 30


def forwarding(
    method: MethodDescriptor, name: str, channel: grpc.aio.Channel, streams: OpenStreams
) -> RpcHandler:
    path = path_of(method)
    if method.client_streaming:
        upstream: Any = TrunkLines(channel).call
    else:
        upstream = (channel.unary_stream if method.server_streaming else channel.unary_unary)(path)

    async def forward(request: Any, context: Context) -> Any:
        hops = f"{header(context, FORWARDED_FOR)[-512:]},{peer_host(context.peer())}"
        metadata = (
            ("authorization", header(context, "authorization")),
            (FORWARDED_FOR, hops),
            *tracing.headers(),
        )
        try:
            if method.client_streaming:
                return await streams.send(context, upstream(request, metadata))
            require_small(request)
            if method.server_streaming:
                return await streams.send(context, _responses(upstream(request, metadata=metadata)))
            return await upstream(
                request, metadata=metadata, timeout=context.time_remaining() or _CALL_SECONDS
            )
        except grpc.aio.AioRpcError as error:
            refusal = refusal_from(error)
            raise (
                Outage(f"its {name} service", error.details()) if "cause" in refusal.details else refusal
            ) from None

    return observed(method, forward)


async def _responses(call: Any) -> AsyncGenerator[bytes]:
    try:
        async for response in call:
            yield response
    finally:
        call.cancel()
