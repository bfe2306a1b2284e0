"""The channel to one server, with calls that are retried while the server is unavailable."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import grpc

from t3hex.client.rpc.retries import Retries
from t3hex.client.rpc.transport import Metadata, open_channel, refusal_from
from t3hex.refusals import Reason, Refusal

T = TypeVar("T")
Request = TypeVar("Request")
Response = TypeVar("Response")

# A server that has never answered is more likely a wrong address than an outage.
_FIRST_CONTACT_SECONDS = 2


class Connection:
    def __init__(self, server: str, patience: float, call_seconds: float = 10) -> None:
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            raise RuntimeError("Make the client inside the async function that uses it.") from None
        self._call_seconds = call_seconds
        self.closed = False
        self.server = server
        self.channel = open_channel(server, spread=False)
        self.patience = patience
        self._answered = False

    async def close(self) -> None:
        self.closed, self.patience = True, 0
        await self.channel.close(None)

    def require_open(self) -> None:
        if self.closed:
            raise Refusal(Reason.CLIENT_CLOSED, "The client has been closed.")

    def explain_cancellation(self) -> None:
        """Raises CLIENT_CLOSED if a call was cancelled by the channel closing, and not by its own task."""
        if (task := asyncio.current_task()) and not task.cancelling():
            self.require_open()

    async def once(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        metadata: Metadata = (),
        seconds: float | None = None,
    ) -> Response:
        self.require_open()
        try:
            response = await method(request, metadata=metadata, timeout=seconds or self._call_seconds)
        except grpc.aio.AioRpcError as error:
            refusal = refusal_from(error)
            if "cause" in refusal.details:
                message = f"No t3hex server answers at {self.server}."
                raise Refusal(Reason.UNAVAILABLE, message, refusal.details) from None
            self._answered = True
            raise refusal from None
        except asyncio.CancelledError:
            self.explain_cancellation()
            raise
        self._answered = True
        return response

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]", request: Request
    ) -> Response:
        """Makes a call that needs no token, with retries."""
        return await self.retried(lambda: self.once(method, request))

    async def retried(self, attempt: Callable[[], Awaitable[T]]) -> T:
        if not self._answered:
            try:
                return await Retries(min(self.patience, _FIRST_CONTACT_SECONDS)).of(attempt)
            except Refusal as refusal:
                if not (self._answered and (refusal.reason == Reason.UNAVAILABLE or refusal.retry_seconds)):
                    raise
        return await Retries(self.patience).of(attempt)
