"""Runs a Connect call through the RPC handler that serves gRPC, so that the two ports cannot differ."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from typing import Any, NoReturn, cast

from connectrpc.errors import ConnectError
from connectrpc.request import RequestContext
from google.protobuf.message import Message
from google.rpc.status_pb2 import Status

from t3hex.client.rpc.transport import STATUS_DETAILS
from t3hex_gateway.web.errors import connect_error
from t3hex_runtime.limits.admission import caller_among
from t3hex_runtime.rpc.methods import FORWARDED_FOR, RpcHandler
from t3hex_runtime.rpc.statuses import Context

_PASSED_ON = ("authorization", "traceparent")


class Call:
    """One Connect call. The methods from `peer` on imitate the gRPC context that an RPC handler expects."""

    def __init__(self, handler: RpcHandler, address: str, headers: Mapping[str, str] | None = None) -> None:
        self._handler = handler
        self._address = address
        self._headers = headers or {}
        self._written: asyncio.Queue[bytes | ConnectError | None] = asyncio.Queue()

    @staticmethod
    def of(handler: RpcHandler, request: RequestContext[Any, Any], proxy_hops: int) -> "Call":
        headers, peer = request.request_headers, (request.client_address or "").rpartition(":")[0]
        return Call(handler, caller_address(headers.getall(FORWARDED_FOR), peer, proxy_hops), headers)

    async def answer(self, request: Message) -> bytes:
        return cast(bytes, await self._handler(request.SerializeToString(), cast(Context, self)))

    async def answers(self, request: Message | AsyncIterator[Message]) -> AsyncGenerator[bytes]:
        encoded = request.SerializeToString() if isinstance(request, Message) else self._each(request)
        writer = asyncio.create_task(self._write_all(encoded))
        try:
            while (response := await self._written.get()) is not None:
                if isinstance(response, ConnectError):
                    raise response
                yield response
                self._written.task_done()
        finally:
            writer.cancel()
            await asyncio.wait([writer])

    async def _write_all(self, request: object) -> None:
        try:
            await self._handler(request, cast(Context, self))
        except ConnectError as error:
            self._written.put_nowait(error)
        finally:
            self._written.put_nowait(None)

    async def _each(self, requests: AsyncIterator[Message]) -> AsyncIterator[bytes]:
        """Encodes each request, and reports an unreadable one itself, since gRPC's reader task would lose the error."""
        try:
            async for request in requests:
                yield request.SerializeToString()
        except ConnectError as error:
            self._written.put_nowait(error)

    def peer(self) -> str:
        return f"web:{self._address}:0"

    def invocation_metadata(self) -> list[tuple[str, str]]:
        return [(name, _plain(self._headers[name])) for name in _PASSED_ON if name in self._headers]

    def time_remaining(self) -> None:
        """connectrpc itself ends a call at its deadline."""

    def done(self) -> bool:
        return False

    async def write(self, response: bytes) -> None:
        """Sends a response and waits until it has gone, so that a stalled reader is noticed."""
        self._written.put_nowait(response)
        await self._written.join()

    async def abort(self, _code: object, _message: str, trailers: tuple[tuple[str, bytes], ...]) -> NoReturn:
        raise connect_error(Status.FromString(dict(trailers)[STATUS_DETAILS]))


def caller_address(forwarded_for: Iterable[str], peer: str, proxy_hops: int) -> str:
    return caller_among([*filter(None, map(_plain, ",".join(forwarded_for).split(","))), peer], proxy_hops)


def _plain(header: str) -> str:
    """Makes a header fit for gRPC metadata: short, and printable ASCII."""
    return "".join(letter if " " <= letter <= "~" else "?" for letter in header.strip()[:2048])
