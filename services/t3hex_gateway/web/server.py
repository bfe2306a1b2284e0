"""uvicorn as one job of the gateway."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.types import ASGIApp

from t3hex.client.rpc.transport import split_address
from t3hex.refusals import Refusal
from t3hex_gateway.web.connections import HttpConnection, Slot, last_response
from t3hex_gateway.web.upgrades import Upgrades
from t3hex_runtime.errors import StartError
from t3hex_runtime.limits.admission import counted_address
from t3hex_runtime.limits.connections import Quota
from t3hex_runtime.rpc.server import IDLE_SECONDS
from t3hex_runtime.settings import ServiceSettings

_FINISH_SECONDS = 5
_BACKLOG = 2048
_ACCEPTS_AT_ONCE = 32
# A Connect call cannot be pinged, so TCP finds out within 10 seconds that a seeker has vanished.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 10_000}


class WebServer(uvicorn.Server):
    """Accepts connections itself, so that each is counted from before its TLS handshake."""

    def __init__(
        self,
        app: ASGIApp,
        upgrades: Upgrades,
        address: str,
        quota: Quota,
        proxy_hops: int,
        settings: ServiceSettings,
    ) -> None:
        config = uvicorn.Config(
            app,
            http="httptools",
            ws=cast(Any, upgrades),
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=_FINISH_SECONDS,
        )
        super().__init__(config)
        self._socket = _listening(address)
        self._quota = quota
        self._proxy_hops = proxy_hops
        self._request_seconds = settings.request_seconds
        self._opening: set[asyncio.Task[None]] = set()

    async def serve_until_cancelled(self) -> None:
        """Serves until cancelled, and then lets calls in progress finish, ignoring further cancellations."""
        serving = asyncio.create_task(self.serve([]))
        while not serving.done():
            try:
                await asyncio.wait([serving])
            except asyncio.CancelledError:
                self.should_exit = True
        serving.result()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        asyncio.get_running_loop().add_reader(self._socket.fileno(), self._accept)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().remove_reader(self._socket.fileno())
        self._socket.close()
        for task in self._opening:
            task.cancel()
        await super().shutdown(sockets)

    def _accept(self) -> None:
        for _ in range(_ACCEPTS_AT_ONCE):
            try:
                client, peer = self._socket.accept()
            except OSError:
                return
            client.setblocking(False)
            try:
                slot = Slot(self._quota, "" if self._proxy_hops else counted_address(peer[0]))
            except Refusal as refusal:
                with client, suppress(OSError):
                    if not self.config.ssl:  # A handshake, only to refuse, would cost too much.
                        client.send(last_response(refusal))
            else:
                self._opening.add(task := asyncio.create_task(self._open(client, slot)))
                task.add_done_callback(self._opening.discard)

    async def _open(self, client: socket.socket, slot: Slot) -> None:
        seconds, tls = self._request_seconds, self.config.ssl
        shared = {"config": self.config, "server_state": self.server_state, "app_state": {}}
        try:
            await asyncio.get_running_loop().connect_accepted_socket(
                partial(HttpConnection, slot, seconds, self._proxy_hops, **shared),
                client,
                ssl=tls,
                ssl_handshake_timeout=seconds if tls else None,
                ssl_shutdown_timeout=seconds if tls else None,
            )
        except OSError:
            slot.release()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Stops uvicorn from installing signal handlers, since the service has its own."""
        yield


def _listening(address: str) -> socket.socket:
    host, port = split_address(address)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host.strip("[]"), port), family=family, backlog=_BACKLOG, dualstack_ipv6=host == "[::]"
        )
    except OSError:
        raise StartError(
            f"Cannot listen on {address}. Stop what is using it, or change T3HEX_WEB_LISTEN."
        ) from None
    listener.setblocking(False)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEPALIVE.items():
        if hasattr(socket, name):
            listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return listener
