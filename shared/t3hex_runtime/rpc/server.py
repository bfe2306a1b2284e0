"""A gRPC server with health and reflection."""

import asyncio
import os
import ssl
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from t3hex.client.rpc.transport import SERVER_CHANNEL_OPTIONS, split_address
from t3hex_runtime.errors import StartError
from t3hex_runtime.limits.connections import Sweeper, connection_quota
from t3hex_runtime.rpc.call_limits import CallLimits
from t3hex_runtime.rpc.methods import RpcHandler, method_handler
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.settings import ServiceSettings
from t3hex_runtime.telemetry.metrics import READY

LIVENESS = "liveness"
EVERYTHING = "everything"
_FINISH_SECONDS = 5
_FLUSH_SECONDS = 0.1  # Lets each stream's last status leave before its connection is closed.
_OPTIONS = (
    *SERVER_CHANNEL_OPTIONS,
    # Otherwise a second server could silently share the port.
    ("grpc.so_reuseport", 0),
    # The defaults cancel part of a burst of new streams.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
)
IDLE_SECONDS = 75  # Longer than the usual proxies keep a connection, so that they are the ones to close it.
_PROBE_CONNECTIONS = 32
_MOST_CLIENT_BYTES = 1024 * 1024  # Above our own limit, because gRPC's refusal cannot carry a reason.


class _PoolWithMethods:
    """protobuf's pool cannot find a file by a method's name, which `grpcurl describe` asks for."""

    def __getattr__(self, name: str) -> Any:
        return getattr(descriptor_pool.Default(), name)

    def FindFileContainingSymbol(self, symbol: str) -> Any:
        pool = descriptor_pool.Default()
        try:
            return pool.FindFileContainingSymbol(symbol)
        except KeyError:
            return pool.FindMethodByName(symbol).containing_service.file


class Server:
    def __init__(self, settings: ServiceSettings) -> None:
        self.streams = OpenStreams(settings.stall_seconds)
        self._settings = settings
        self._probes: grpc.aio.Server | None = None
        quota = connection_quota(settings, settings.connections)
        self.sweeper = Sweeper(split_address(settings.listen)[1], quota)
        self._grpc = _server(settings, quota.most)
        self._health = health.aio.HealthServicer()
        self._names: list[str] = []

    def add(self, service: ServiceDescriptor, handlers: Mapping[str, RpcHandler]) -> None:
        methods = {
            name: method_handler(service.methods_by_name[name], each) for name, each in handlers.items()
        }
        self._grpc.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, methods)]
        )
        self._names.append(service.full_name)

    async def start(self) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        names = [*self._names, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._grpc, cast(Any, _PoolWithMethods()))
        _listen(self._grpc, "T3HEX_LISTEN", self._settings.listen, _tls(self._settings))
        await self.report(ready=False)
        await self._health.set(LIVENESS, health_pb2.HealthCheckResponse.SERVING)
        await self._grpc.start()
        if self._settings.health_listen:
            self._probes = _server(self._settings, _PROBE_CONNECTIONS)
            health_pb2_grpc.add_HealthServicer_to_server(self._health, self._probes)
            _listen(self._probes, "T3HEX_HEALTH_LISTEN", self._settings.health_listen, None)
            await self._probes.start()
        _keep_threads_from_preempting()

    async def run(self) -> None:
        jobs = [self.streams.run()]
        if self._settings.is_gateway and not self._settings.proxies_before_gateway:
            jobs.append(self.sweeper.run())
        await asyncio.gather(*jobs)

    async def report(self, *, ready: bool, each: Mapping[str, bool] | None = None) -> None:
        """Sets the health of the whole server, and of each of its gRPC services unless `each` differs."""
        statuses = health_pb2.HealthCheckResponse
        READY.set(ready)
        serving_by_name = {name: (each or {}).get(name, ready) for name in ("", *self._names)}
        for name, serving in {**serving_by_name, EVERYTHING: all(serving_by_name.values())}.items():
            await self._health.set(name, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def stop(self) -> None:
        """Takes no more calls, tells streams to reconnect, and lets plain calls finish."""
        await self._health.enter_graceful_shutdown()
        self.streams.end_all()
        await asyncio.sleep(_FLUSH_SECONDS)
        await self._grpc.stop(_FINISH_SECONDS)
        if self._probes is not None:
            await self._probes.stop(None)
        await _wait_for_call_tasks()


def _server(settings: ServiceSettings, connections: int) -> grpc.aio.Server:
    options = dict(_OPTIONS)
    options["grpc.max_allowed_incoming_connections"] = connections
    options["grpc.server_handshake_timeout_ms"] = round(settings.request_seconds * 1000)
    options["grpc.max_connection_idle_ms"] = IDLE_SECONDS * 1000
    if settings.is_gateway:  # To the other services, one connection carries the calls of many players.
        # Above an address's limit, because a client would wait in silence at this one.
        options["grpc.max_concurrent_streams"] = 2 * settings.calls_per_address
        options["grpc.max_receive_message_length"] = _MOST_CLIENT_BYTES
    return grpc.aio.server(options=list(options.items()), interceptors=[CallLimits(settings)])


async def _wait_for_call_tasks() -> None:
    """gRPC's task for a call outlives `stop`, and prints a traceback if the closing loop cancels it."""
    names = {task: getattr(task.get_coro(), "__name__", "") for task in asyncio.all_tasks()}
    if calls := [task for task, name in names.items() if name == "_schedule_rpc_coro"]:
        await asyncio.wait(calls, timeout=1)


def _listen(server: grpc.aio.Server, setting: str, address: str, tls: grpc.ServerCredentials | None) -> None:
    try:
        server.add_secure_port(address, tls) if tls else server.add_insecure_port(address)
    except RuntimeError:
        raise StartError(f"Cannot listen on {address}. Stop what is using it, or change {setting}.") from None


def _tls(settings: ServiceSettings) -> grpc.ServerCredentials | None:
    if settings.tls_cert is None and settings.tls_key is None:
        return None
    if settings.tls_cert is None or settings.tls_key is None:
        raise StartError("T3HEX_TLS_CERT and T3HEX_TLS_KEY go together. Set both, or neither.")
    try:
        # gRPC would report a bad pair only as a port that it cannot open.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(
            settings.tls_cert, settings.tls_key, password=""
        )
    except OSError as error:
        raise StartError(
            f"T3HEX_TLS_CERT and T3HEX_TLS_KEY must be a PEM certificate and its key: {error}."
        ) from None
    return grpc.ssl_server_credentials([(settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())])


def _keep_threads_from_preempting() -> None:
    """gRPC's threads wake for every message. Under `SCHED_BATCH` they let the event loop finish its batch first."""
    if sys.platform == "linux":
        for thread in {int(task.name) for task in Path("/proc/self/task").glob("*")} - {os.getpid()}:
            with suppress(OSError):  # The thread has ended, or a sandbox forbids the call.
                os.sched_setscheduler(thread, os.SCHED_BATCH, os.sched_param(0))
