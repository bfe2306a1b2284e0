"""The public methods as an ASGI application that speaks the Connect protocol."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing
from http import HTTPStatus
from typing import Any

from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from t3hex.refusals import quoted
from t3hex.v1 import access_pb2
from t3hex_gateway.web.calls import Call
from t3hex_gateway.web.codecs import Binary, Json
from t3hex_runtime.rpc.methods import RpcHandler, path_of, roles_of

PREFIX = "/t3hex.v1."

_PUBLIC_ROLES = {access_pb2.ROLE_ANYONE, access_pb2.ROLE_PLAYER, access_pb2.ROLE_SITE}
_MOST_BYTES = 1024 * 1024  # Above our own limit, because connectrpc's refusal cannot carry a reason.


class Api:
    """Serves the methods of players and sites. Operators' methods are left out, since this port is public."""

    def __init__(self, handlers: Mapping[MethodDescriptor, RpcHandler], proxy_hops: int) -> None:
        self._methods = {path_of(method): method for method in handlers if _is_public(method)}
        endpoints = {
            path: _endpoint(method, handlers[method], proxy_hops) for path, method in self._methods.items()
        }
        self._connect: Any = _Connect(
            service=None, endpoints=lambda _: endpoints, codecs=[Json(), Binary()], read_max_bytes=_MOST_BYTES
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # connectrpc fails on a header that is not UTF-8, such as a cookie of another site on this host.
        headers = [(name, value.decode(errors="replace").encode()) for name, value in scope["headers"]]
        scope = {**scope, "headers": headers}
        await (self._correction(Request(scope)) or self._connect)(scope, receive, send)

    def _correction(self, request: Request) -> JSONResponse | None:
        """Explains a wrong path, method or content type, which connectrpc would answer with an empty body."""
        if (method := self._methods.get(request.scope["path"])) is None:
            return _error(
                HTTPStatus.NOT_FOUND, f"There is no public method {quoted(request.scope['path'], 80)}."
            )
        if request.method != "POST":
            return _error(HTTPStatus.METHOD_NOT_ALLOWED, f"Call {method.name} with POST.", allow="POST")
        family = "application/connect+" if method.server_streaming else "application/"
        content_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if content_type not in (f"{family}json", f"{family}proto"):
            message = f"Call {method.name} with 'content-type: {family}json'."
            return _error(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, message)
        return None


class _Connect(ConnectASGIApplication[None]):
    @property
    def path(self) -> str:
        return "/"


def _is_public(method: MethodDescriptor) -> bool:
    return not _PUBLIC_ROLES.isdisjoint(roles_of(method))


def _endpoint(method: MethodDescriptor, handler: RpcHandler, proxy_hops: int) -> Any:
    decode = GetMessageClass(method.output_type).FromString

    async def answer(request: Any, context: RequestContext[Any, Any]) -> Any:
        return decode(await Call.of(handler, context, proxy_hops).answer(request))

    async def answers(request: Any, context: RequestContext[Any, Any]) -> AsyncIterator[Any]:
        async with aclosing(Call.of(handler, context, proxy_hops).answers(request)) as responses:
            async for response in responses:
                yield decode(response)

    if method.client_streaming:
        return Endpoint.bidi_stream(_info(method, StreamType.BIDI_STREAM), answers)
    if method.server_streaming:
        return Endpoint.server_stream(_info(method, StreamType.SERVER_STREAM), answers)
    return Endpoint.unary(_info(method, StreamType.UNARY), answer)


def _info(method: MethodDescriptor, kind: StreamType) -> MethodInfo[Any, Any]:
    return MethodInfo(
        name=method.name,
        service_name=method.containing_service.full_name,
        input=GetMessageClass(method.input_type),
        output=GetMessageClass(method.output_type),
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=kind,
    )


def _error(status: HTTPStatus, message: str, **headers: str) -> JSONResponse:
    return JSONResponse({"code": "unimplemented", "message": message}, status, headers)
