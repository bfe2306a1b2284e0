"""Passes a call to the service that owns it, as bytes. That service checks the token."""

from collections.abc import AsyncGenerator
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor

from t3hex.client.transport import STATUS_DETAILS, refusal_from
from t3hex.refusals import Reason, Refusal
from t3hex_runtime.errors import Outage
from t3hex_runtime.methods import Behaviour, authorization
from t3hex_runtime.statuses import Context, as_refusal, refuse, require_small
from t3hex_runtime.streams import OpenStreams

_CALL_SECONDS = 30


def forwarding(
    method: MethodDescriptor, name: str, channel: grpc.aio.Channel, streams: OpenStreams
) -> Behaviour:
    path = f"/{method.containing_service.full_name}/{method.name}"
    if method.client_streaming:
        upstream: Any = channel.stream_stream(path)
    else:
        upstream = (channel.unary_stream if method.server_streaming else channel.unary_unary)(path)

    async def forward(request: Any, context: Context) -> Any:
        metadata = (("authorization", authorization(context)),)
        request = request if method.client_streaming else require_small(request)
        if method.server_streaming:
            return await streams.send(context, _responses(upstream(request, metadata=metadata)))
        return await upstream(request, metadata=metadata, timeout=context.time_remaining() or _CALL_SECONDS)

    async def behaviour(request: Any, context: Context) -> Any:
        try:
            return await forward(request, context)
        except grpc.aio.AioRpcError as error:
            await _pass_on(error, name, context)
        except Exception as error:
            if not context.done():
                await refuse(context, as_refusal(error))

    return behaviour


async def _responses(call: Any) -> AsyncGenerator[bytes]:
    try:
        async for response in call:
            yield response
    finally:
        call.cancel()


async def _pass_on(error: grpc.aio.AioRpcError, name: str, context: Context) -> None:
    details = (error.trailing_metadata() or grpc.aio.Metadata()).get(STATUS_DETAILS)
    if details is not None:
        await context.abort(error.code(), error.details() or "", ((STATUS_DETAILS, details),))
    refusal: Refusal = refusal_from(error)
    if refusal.reason == Reason.UNAVAILABLE:
        refusal = as_refusal(Outage(f"its {name} service", error.details()))
    await refuse(context, refusal)
