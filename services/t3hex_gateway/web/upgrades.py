"""Hands a connection that asks for a WebSocket from uvicorn to picows, if its path and origin are allowed."""

import logging
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from picows import (
    WSAutoPingStrategy,
    WSListener,
    WSUpgradeRequest,
    WSUpgradeResponse,
    WSUpgradeResponseWithListener,
)
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from t3hex.client.rpc.transport import MAX_REQUEST_BYTES
from t3hex_gateway.web.calls import caller_address
from t3hex_gateway.web.play_socket import PlaySocket, Sockets
from t3hex_runtime.rpc.methods import FORWARDED_FOR

PLAY_PATH = "/t3hex.v1.GameService/Play"

# picows would log each client's mistake as an error.
_QUIET = logging.LoggerAdapter(logging.Logger("picows", logging.CRITICAL))


class Upgrades:
    """uvicorn calls it for each such connection, as it would its own WebSocket protocol's class."""

    def __init__(self, sockets: Sockets, origins: Sequence[str], proxy_hops: int) -> None:
        self._sockets = sockets
        self._origins = origins
        self._proxy_hops = proxy_hops

    def __call__(self, on_lost: Callable[[], None], **_: object) -> "_Protocol":
        return _Protocol(self, on_lost)

    def accept(self, request: WSUpgradeRequest, peer: str) -> WSListener | WSUpgradeResponseWithListener:
        if request.path.partition(b"?")[0] != PLAY_PATH.encode():
            return _refused(HTTPStatus.NOT_FOUND, f"The only WebSocket is at {PLAY_PATH}.")
        if not self._allows_origin(request):
            return _refused(HTTPStatus.FORBIDDEN, "That page's origin is not in T3HEX_WEB_ORIGINS.")
        address = caller_address(request.headers.getall(FORWARDED_FOR, []), peer, self._proxy_hops)
        return PlaySocket(self._sockets, address)

    def _allows_origin(self, request: WSUpgradeRequest) -> bool:
        """Browsers leave this check to the server. Other clients send no origin."""
        origin = request.headers.get("origin", "").lower()
        own_hosts = {request.headers.get(name, "").lower() for name in ("host", "x-forwarded-host")} - {""}
        listed = origin in self._origins or "*" in self._origins
        return not origin or listed or origin.partition("://")[2] in own_hosts


class _Protocol(WSProtocol):  # type: ignore[misc]
    """picows' public way to serve takes a whole port, so its protocol is made here as `ws_create_server` makes it."""

    def __init__(self, upgrades: Upgrades, on_lost: Callable[[], None]) -> None:
        self._on_lost = on_lost
        super().__init__(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=lambda request: upgrades.accept(request, self._peer),
            logger=_QUIET,
            disconnect_on_exception=True,
            websocket_handshake_timeout=5,
            enable_auto_ping=False,
            auto_ping_idle_timeout=0,
            auto_ping_reply_timeout=0,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=False,
            max_frame_size=4 * MAX_REQUEST_BYTES,  # Above our own limit, because its refusal has no reason.
            extra_headers=None,
            read_buffer_init_size=2048,
        )

    def connection_made(self, transport: Any) -> None:
        self._peer = (transport.get_extra_info("peername") or ("",))[0]
        super().connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        self._on_lost()
        super().connection_lost(error)

    def data_received(self, data: bytes) -> None:
        """Takes the request that uvicorn has already read. Later data goes straight to picows' buffer."""
        while data and (room := self.get_buffer(-1)) and not self.transport.underlying_transport.is_closing():
            part, data = data[: len(room)], data[len(room) :]
            room[: len(part)] = part
            self.buffer_updated(len(part))


def _refused(status: HTTPStatus, message: str) -> WSUpgradeResponseWithListener:
    return WSUpgradeResponseWithListener(
        WSUpgradeResponse.create_error_response(status, message.encode()), None
    )
