"""Turns a service's plain handlers into gRPC methods that check access, size and form."""

import re
from collections.abc import AsyncIterator, Callable, Iterable
from types import ModuleType
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import access_pb2
from t3hex_runtime.callers import Guard
from t3hex_runtime.statuses import Context, as_refusal, refuse, require_small
from t3hex_runtime.streams import OpenStreams

Behaviour = Callable[[Any, Context], Any]


def service_of(proto: ModuleType) -> ServiceDescriptor:
    services: Iterable[ServiceDescriptor] = proto.DESCRIPTOR.services_by_name.values()
    [service] = services
    return service


def guarded(
    service: ServiceDescriptor, handlers: object, guard: Guard, streams: OpenStreams
) -> dict[str, Behaviour]:
    """`GetGame` is served by `handlers.get_game(request, caller)`, which returns or yields its responses."""
    return {
        method.name: _guarded(method, getattr(handlers, _snake_case(method.name)), guard, streams)
        for method in service.methods
    }


def authorization(context: Context) -> str:
    return next(
        (str(value) for key, value in context.invocation_metadata() or () if key == "authorization"), ""
    )


def rpc_handler(method: MethodDescriptor, behaviour: Behaviour) -> "grpc.RpcMethodHandler[Any, Any]":
    """Requests reach the behaviour as bytes, since gRPC would answer an undecodable one with INTERNAL."""
    if method.client_streaming:
        return grpc.stream_stream_rpc_method_handler(behaviour, response_serializer=_encoded)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(behaviour, response_serializer=_encoded)
    return grpc.unary_unary_rpc_method_handler(behaviour, response_serializer=_encoded)


def _guarded(
    method: MethodDescriptor, handler: Callable[..., Any], guard: Guard, streams: OpenStreams
) -> Behaviour:
    options: Any = method.GetOptions()
    allowed = frozenset(options.Extensions[access_pb2.allow])
    if not allowed:
        raise TypeError(f"{method.full_name} does not say who may call it")
    request_type = GetMessageClass(method.input_type)

    def decoded(request: bytes) -> Message:
        try:
            return request_type.FromString(require_small(request))
        except DecodeError:
            raise Refusal(
                Reason.BAD_REQUEST, f"The request is not a valid {method.input_type.name}."
            ) from None

    async def each_decoded(requests: AsyncIterator[bytes]) -> AsyncIterator[Message]:
        async for request in requests:
            yield decoded(request)

    async def behaviour(request: Any, context: Context) -> Any:
        try:
            caller = guard.admit(authorization(context), allowed)
            answer = handler(each_decoded(request) if method.client_streaming else decoded(request), caller)
            return await (streams.send(context, answer) if method.server_streaming else answer)
        except Exception as error:
            if not context.done():
                await refuse(context, as_refusal(error))

    return behaviour


def _encoded(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
