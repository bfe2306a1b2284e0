"""Turns a service's plain handlers into gRPC methods that check access, size and form."""

import re
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from types import ModuleType
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import access_pb2
from t3hex_runtime.auth.audit_log import AuditLog
from t3hex_runtime.auth.callers import Caller, Guard
from t3hex_runtime.errors import CallAgain
from t3hex_runtime.limits.admission import Admission, peer_host
from t3hex_runtime.rpc.statuses import Context, as_refusal, refuse, require_small
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import log, subject
from t3hex_runtime.telemetry.metrics import CALLS

FORWARDED_FOR = "x-forwarded-for"

RpcHandler = Callable[[Any, Context], Any]


def service_of(proto: ModuleType) -> ServiceDescriptor:
    services: Iterable[ServiceDescriptor] = proto.DESCRIPTOR.services_by_name.values()
    [service] = services
    return service


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def roles_of(method: MethodDescriptor) -> frozenset[int]:
    options: Any = method.GetOptions()
    return frozenset(options.Extensions[access_pb2.allow])


def header(context: Context, name: str) -> str:
    return ",".join([str(value) for key, value in context.invocation_metadata() or () if key == name])


def forwarded_for(context: Context) -> str:
    """The addresses that a call has come through, to pass on as `x-forwarded-for`."""
    return f"{header(context, FORWARDED_FOR)[-512:]},{peer_host(context.peer())}"


def leads_to_new_game(method: MethodDescriptor) -> bool:
    options: Any = method.GetOptions()
    return bool(options.Extensions[access_pb2.new_game])


def server_of(method: MethodDescriptor, default: str) -> str:
    """The backend that answers a method. It is `default` unless several share the method's service."""
    options: Any = method.GetOptions()
    return str(options.Extensions[access_pb2.served_by] or default)


def method_handler(method: MethodDescriptor, rpc_handler: RpcHandler) -> "grpc.RpcMethodHandler[Any, Any]":
    """Wraps an RPC handler for gRPC. Requests stay bytes, since gRPC answers an undecodable one with INTERNAL."""
    if method.client_streaming:
        return grpc.stream_stream_rpc_method_handler(rpc_handler, response_serializer=_encoded)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(rpc_handler, response_serializer=_encoded)
    return grpc.unary_unary_rpc_method_handler(rpc_handler, response_serializer=_encoded)


class Methods:
    def __init__(self, guard: Guard, admission: Admission, streams: OpenStreams, audit_log: AuditLog) -> None:
        self._admission = admission
        self._guard = guard
        self._streams = streams
        self._audit_log = audit_log

    def of(self, methods: Iterable[MethodDescriptor], handlers: object) -> dict[str, RpcHandler]:
        """`GetGame` is served by `handlers.get_game(request, caller)`, which returns or yields its responses."""
        return {
            method.name: self._guarded(method, getattr(handlers, _snake_case(method.name)))
            for method in methods
        }

    async def _admit(self, context: Context, allowed: frozenset[int]) -> Caller:
        """Authenticates a call, and counts it against its player's rate limit, or its address's if it has no player."""

        def address() -> str:
            return self._admission.address(context.peer(), header(context, FORWARDED_FOR))

        try:
            caller = await self._guard.admit_call(header(context, "authorization"), allowed)
        except Refusal:
            await self._admission.calls.spend(address())
            raise
        if caller.player_id or access_pb2.ROLE_ANYONE in allowed:
            caller = caller._replace(address=address())
        await self._admission.count(caller)
        self._guard.require_signed_in(caller)  # The sign-in may have ended while the call was throttled.
        return caller

    def _guarded(self, method: MethodDescriptor, handler: Callable[..., Any]) -> RpcHandler:
        options: Any = method.GetOptions()
        allowed = roles_of(method)
        if not allowed:
            raise TypeError(f"{method.full_name} does not say who may call it")
        if options.Extensions[access_pb2.recorded]:
            handler = self._audit_log.recording(method.name, handler)
        decode, admission = decoder(method), self._admission
        can_wait, new_game = not options.Extensions[access_pb2.urgent], leads_to_new_game(method)

        async def serve(request: Any, context: Context) -> Any:
            caller = await self._admit(context, allowed)
            from_outside = caller.player_id or caller.address
            if can_wait and from_outside:
                admission.shed_load()
            request = decode(request)
            subject.set((caller.player_id, request))
            async with admission.new_game(caller) if new_game else nullcontext():
                if method.server_streaming:
                    with admission.stream(caller):
                        return await self._streams.send(context, handler(request, caller), caller.sign_in_id)
                with admission if from_outside else nullcontext():
                    return await handler(request, caller)

        return observed(method, serve)


def observed(method: MethodDescriptor, serve: RpcHandler) -> RpcHandler:
    """Counts, traces and logs each call, and turns whatever it raises into a refusal."""
    name, count_success = method.name, CALLS.labels(method.name, "OK").inc

    async def rpc_handler(request: Any, context: Context) -> Any:
        with tracing.span(name, header(context, "traceparent")) if tracing.is_on() else tracing.NO_SPAN:
            try:
                response = await serve(request, context)
            except Exception as error:
                if not context.done():
                    await refuse(context, counted(name, error))
            else:
                count_success()
                log.debug("answered", method=name)
                return response

    return rpc_handler


def counted(method: str, error: Exception) -> Refusal:
    refusal = as_refusal(error)
    CALLS.labels(method, "OK" if isinstance(refusal, CallAgain) else refusal.reason).inc()
    log.debug("refused", method=method, reason=refusal.reason)
    return refusal


def decoder(method: MethodDescriptor, *, any_size: bool = False) -> Callable[[bytes], Message]:
    request_type = GetMessageClass(method.input_type)

    def decode(request: bytes) -> Message:
        try:
            return request_type.FromString(request if any_size else require_small(request))
        except DecodeError:
            raise Refusal(
                Reason.BAD_REQUEST, f"The request is not a valid {method.input_type.name}."
            ) from None

    return decode


def _encoded(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
