"""uvicorn as one job of the gateway."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from t3hex.client.rpc.transport import split_address
from t3hex_runtime.errors import StartError
from t3hex_runtime.settings import ServiceSettings

_FINISH_SECONDS = 5
_IDLE_SECONDS = 75  # Longer than the usual proxies keep a connection, so that they are the ones to close it.
# A browser cannot be pinged, so TCP finds out within 10 seconds that a seeker has vanished.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 10_000}


class WebServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, address: str, settings: ServiceSettings) -> None:
        config = uvicorn.Config(
            app,
            http="httptools",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_FINISH_SECONDS,
        )
        super().__init__(config)
        self._socket = _listening(address)

    async def serve_until_cancelled(self) -> None:
        """Serves until cancelled, and then lets calls in progress finish, ignoring further cancellations."""
        serving = asyncio.create_task(self.serve([self._socket]))
        while not serving.done():
            try:
                await asyncio.wait([serving])
            except asyncio.CancelledError:
                self.should_exit = True
        serving.result()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Stops uvicorn from installing signal handlers, since the service has its own."""
        yield


def _listening(address: str) -> socket.socket:
    host, port = split_address(address)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host.strip("[]"), port), family=family, dualstack_ipv6=host == "[::]"
        )
    except OSError:
        raise StartError(
            f"Cannot listen on {address}. Stop what is using it, or change T3HEX_WEB_LISTEN."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return listener
