"""uvicorn's HTTP connection, with limits on the size of a request's head and on the time that it takes to arrive."""

import asyncio
import json
from functools import partial
from http import HTTPStatus
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from t3hex.refusals import Reason, Refusal
from t3hex_gateway.web.calls import caller_address
from t3hex_gateway.web.errors import error_json
from t3hex_gateway.web.upgrades import PLAY_PATH
from t3hex_runtime.limits.admission import counted_address
from t3hex_runtime.limits.connections import Quota
from t3hex_runtime.rpc.methods import FORWARDED_FOR

_MOST_HEAD_BYTES = 32 * 1024
_SLICE_BYTES = 4096  # The parser is fed this much at a time, so that it stops soon after a limit is passed.
_MOST_PIPELINED = 16


class Slot:
    """One connection's part of the quota. Behind a proxy, it counts against whoever sent the latest request."""

    def __init__(self, quota: Quota, address: str) -> None:
        quota.acquire(address)
        self._quota = quota
        self._address: str | None = address

    def move_to(self, address: str) -> None:
        self.release()
        self._quota.acquire(address)
        self._address = address

    def release(self) -> None:
        if self._address is not None:
            self._quota.release(self._address)
            self._address = None


class HttpConnection(HttpToolsProtocol):
    def __init__(self, slot: Slot, request_seconds: float, proxy_hops: int, **uvicorn: Any) -> None:
        super().__init__(**uvicorn)
        self.ws_protocol_class = cast(Any, partial(cast(Any, self.ws_protocol_class), on_lost=slot.release))
        self._slot = slot
        self._request_seconds = request_seconds
        self._proxy_hops = proxy_hops
        self._deadline: asyncio.TimerHandle | None = None
        self._head_bytes = 0  # Since the last head or piece of body, so that trailers are limited too.
        self._serving = True

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_deadline()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_deadline()
        self._slot.release()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE_BYTES):
            if not self._serving or self.transport.is_closing():
                return
            piece = data[start : start + _SLICE_BYTES]
            self._head_bytes += len(piece)
            self._start_deadline()
            super().data_received(piece)
            if self._head_bytes > _MOST_HEAD_BYTES:
                message = f"The request's headers are over {_MOST_HEAD_BYTES:,} bytes."
                too_large = Refusal(Reason.MESSAGE_TOO_LARGE, message)
                self._refuse(too_large, HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)
            elif len(self.pipeline) > _MOST_PIPELINED:
                self.transport.abort()

    def on_message_begin(self) -> None:
        self._start_deadline()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        if self._proxy_hops and self._serving:
            hops = [value.decode("latin-1") for name, value in self.headers if name == FORWARDED_FOR.encode()]
            try:
                self._slot.move_to(counted_address(caller_address(hops, "", self._proxy_hops)))
            except Refusal as refusal:
                self._refuse(refusal)
        if self._serving:
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        if self._serving:
            super().on_body(body)

    def on_message_complete(self) -> None:
        self._stop_deadline()
        if self._serving:
            super().on_message_complete()
            if not self._answering:  # The body outlasted its answer, and stopped uvicorn's idle timer.
                self._start_deadline()

    def handle_websocket_upgrade(self) -> None:
        self._stop_deadline()
        if self._answering:  # That answer would never learn that its client had gone.
            self.transport.abort()
        elif self._serving:
            self._serving = False
            super().handle_websocket_upgrade()

    @property
    def _answering(self) -> bool:
        return bool(self.cycle) and not self.cycle.response_complete

    def _start_deadline(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(self._request_seconds, self._time_out)

    def _stop_deadline(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
            self._deadline = None

    def _time_out(self) -> None:
        self._deadline = None
        if self._answering and self.cycle.response_started and self.cycle.scope["path"] == PLAY_PATH:
            self._start_deadline()  # Its body is a stream of commands, which lasts as long as the call.
        else:
            late = Refusal(Reason.UNAVAILABLE, "The request did not arrive in time. Call again.")
            self._refuse(late, HTTPStatus.REQUEST_TIMEOUT)

    def _refuse(self, refusal: Refusal, status: HTTPStatus = HTTPStatus.TOO_MANY_REQUESTS) -> None:
        self._serving = False
        if not (self.transport.is_closing() or (self._answering and self.cycle.response_started)):
            self.transport.write(last_response(refusal, status))
        if self._answering:
            self.cycle.disconnected = True
        self.transport.close()


def last_response(refusal: Refusal, status: HTTPStatus = HTTPStatus.TOO_MANY_REQUESTS) -> bytes:
    """Encodes a refusal as the HTTP response that ends a connection."""
    body = json.dumps(error_json(refusal))
    head = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close"
    return f"HTTP/1.1 {status.value} {status.phrase}\r\n{head}\r\n\r\n{body}".encode()
