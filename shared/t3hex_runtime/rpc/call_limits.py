"""Limits every gRPC call, health and reflection included, from the moment that its headers arrive."""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import grpc

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.limits.admission import client_address
from t3hex_runtime.limits.connections import Quota
from t3hex_runtime.rpc.methods import FORWARDED_FOR, header
from t3hex_runtime.rpc.statuses import Context, refuse
from t3hex_runtime.settings import ServiceSettings


class CallLimits(grpc.aio.ServerInterceptor):
    """gRPC would wait for ever for a call's one request, so each call is served as a stream and read here."""

    def __init__(self, settings: ServiceSettings) -> None:
        self._settings = settings
        self._calls = Quota("calls", 1 << 30, settings.calls_per_address)
        self._handlers: dict[str, Any] = {}

    async def intercept_service(
        self, continuation: Callable[[Any], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        path = handler_call_details.method
        if path not in self._handlers and (handler := await continuation(handler_call_details)):
            self._handlers[path] = self._limited(handler)
        return self._handlers.get(path)

    def _limited(self, handler: Any) -> Any:
        inner = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
        yields = inspect.isasyncgenfunction(inner)

        async def serve(requests: AsyncIterator[Any], context: Context) -> Any:
            try:
                self._calls.acquire(address := self._address(context))
                try:
                    request = requests if handler.request_streaming else await self._request(context)
                    if not yields:
                        return await inner(request, context)
                    async for response in inner(request, context):
                        await context.write(response)
                finally:
                    self._calls.release(address)
            except Refusal as refusal:
                if not context.done():
                    await refuse(context, refusal)

        streaming = handler.response_streaming
        make = grpc.stream_stream_rpc_method_handler if streaming else grpc.stream_unary_rpc_method_handler
        return make(serve, handler.request_deserializer, handler.response_serializer)

    def _address(self, context: Context) -> str:
        """Only the gateway counts by address, since the other services' callers are services."""
        if not self._settings.is_gateway:
            return ""
        proxies = self._settings.proxies_before_gateway
        return client_address(context.peer(), header(context, FORWARDED_FOR) if proxies else "", proxies)

    async def _request(self, context: Context) -> Any:
        try:
            async with asyncio.timeout(self._settings.request_seconds):
                request = await context.read()
        except TimeoutError:
            raise Refusal(Reason.UNAVAILABLE, "The request did not arrive in time. Call again.") from None
        if request is grpc.aio.EOF:
            raise Refusal(Reason.BAD_REQUEST, "The call has no request.")
        return request
