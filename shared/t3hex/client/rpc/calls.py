"""Authenticated calls, with retries, stream resumption, paging and token refresh."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Protocol, TypeVar

import grpc

from t3hex.client.rpc.connection import Connection, Request, Response
from t3hex.client.rpc.retries import Retries
from t3hex.client.rpc.transport import Metadata, refusal_from
from t3hex.refusals import Reason, Refusal

T = TypeVar("T")

# No failed attempt takes this long, so a stream that lasted longer was working, even if it sent nothing.
_WORKED_AFTER_SECONDS = 25


class TokenSource(Protocol):
    async def authorise(self) -> Metadata: ...
    def expire(self) -> None: ...


class PageRequest(Protocol):
    page_token: str


class Page(Protocol):
    next_page_token: str


PageRequestT = TypeVar("PageRequestT", bound=PageRequest)
PageT = TypeVar("PageT", bound=Page)


class Calls:
    def __init__(self, connection: Connection, token_source: TokenSource) -> None:
        self._connection = connection
        self._token_source = token_source
        self.last_outage = -float("inf")

    async def unary(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        seconds: float | None = None,
    ) -> Response:
        async def attempt() -> Response:
            return await self._connection.once(method, request, await self._token_source.authorise(), seconds)

        return await self.retried(attempt)

    async def pages(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[PageRequestT, PageT]", request: PageRequestT
    ) -> AsyncGenerator[PageT]:
        while True:
            yield (page := await self.unary(method, request))
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def retried(self, attempt: Callable[[], Awaitable[T]]) -> T:
        async def noting_expiry() -> T:
            self._connection.require_open()
            try:
                return await attempt()
            except Refusal as refusal:
                self._note(refusal)
                raise

        return await self._connection.retried(noting_expiry)

    async def resumed(self, attempt: Callable[[], AsyncGenerator[T]]) -> AsyncGenerator[T]:
        """Yields from a stream, and opens a new one each time that it breaks."""
        await self.retried(self._token_source.authorise)
        retries = Retries(self._connection.patience)
        while True:
            self._connection.require_open()
            began = time.monotonic()
            try:
                async with aclosing(attempt()) as items:
                    async for item in items:
                        retries.reset()
                        yield item
                return
            except Refusal as refusal:
                self._note(refusal)
                if time.monotonic() - began > _WORKED_AFTER_SECONDS:
                    retries.reset()
                await retries.pause_or_raise(refusal)

    async def stream(
        self, method: "grpc.aio.UnaryStreamMultiCallable[Request, Response]", request: Request
    ) -> AsyncGenerator[Response]:
        """Yields the responses of one streaming call, without retrying."""
        call = method(request, metadata=await self._token_source.authorise())
        try:
            async for response in call:
                yield response
        except grpc.aio.AioRpcError as error:
            raise refusal_from(error) from None
        except asyncio.CancelledError:
            self._connection.explain_cancellation()
            raise
        finally:
            call.cancel()

    def _note(self, refusal: Refusal) -> None:
        if refusal.reason == Reason.TOKEN_EXPIRED:
            self._token_source.expire()
        elif refusal.reason == Reason.UNAVAILABLE:
            self.last_outage = time.monotonic()
