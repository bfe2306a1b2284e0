"""The process around one service: what it opens, what it runs, and how it starts and stops."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Generic, TypeVar

import grpc
import uvloop
from redis.asyncio import Redis

from t3hex.client.transport import open_channel
from t3hex.refusals import Refusal
from t3hex_runtime.callers import Guard
from t3hex_runtime.errors import StartError
from t3hex_runtime.logs import log, start_logging
from t3hex_runtime.loops import forever
from t3hex_runtime.methods import guarded, service_of
from t3hex_runtime.migrations import migrate
from t3hex_runtime.postgres import Database
from t3hex_runtime.redis_client import open_redis, ping, require_redis
from t3hex_runtime.server import Server
from t3hex_runtime.settings import (
    GuardSettings,
    PostgresSettings,
    RedisSettings,
    ServiceSettings,
    read_settings,
)

S = TypeVar("S", bound=ServiceSettings)

_CHECK_SECONDS = 2


class Host:
    """Handed to a service's wiring. Whatever is opened through it is closed when the service stops."""

    def __init__(self, name: str, settings: ServiceSettings, closing: AsyncExitStack) -> None:
        self.server = Server(settings.listen, settings.stall_seconds)
        self.closing = closing
        self.report_health: Callable[[], Awaitable[bool]] = self._report_own_health
        self._name = name
        self._checks: list[Callable[[], Awaitable[None]]] = []
        self._jobs: list[Callable[[], Coroutine[Any, Any, None]]] = []

    async def database(self, settings: PostgresSettings) -> Database:
        """The service's own schema, migrated. The service is not ready while it is out of reach."""
        database = await Database.open(
            settings.postgres_url, settings.postgres_connections, f"t3hex {self._name}"
        )
        self.closing.callback(database.close)
        await migrate(database, self._name)
        self._checks.append(database.ping)
        return database

    async def redis(self, settings: RedisSettings, *, vital: bool) -> Redis:
        """A service to which Redis is vital does not start, and is not ready, while it is out of reach."""
        redis = open_redis(settings.redis_url)
        self.closing.push_async_callback(redis.aclose)
        if vital:
            await require_redis(redis, settings.redis_url)
            self._checks.append(lambda: ping(redis))
        return redis

    def channel(self, address: str) -> grpc.aio.Channel:
        channel = open_channel(address)
        self.closing.push_async_callback(channel.close, None)
        return channel

    def offer(self, proto: ModuleType, handlers: object, settings: GuardSettings) -> None:
        """Serves the one service of a generated `_pb2` module."""
        service = service_of(proto)
        guard = Guard(settings.token_public_keys, settings.trusted_credentials)
        self.server.add(service, guarded(service, handlers, guard, self.server.streams))

    def run(self, *jobs: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Jobs that run for as long as the service does. If one fails, the process exits."""
        self._jobs.extend(jobs)

    async def serve(self, stop: asyncio.Event) -> None:
        await self.server.start()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job()) for job in self._jobs]
            tasks.append(group.create_task(forever(self._watch_health)))
            log.info("serving")
            await stop.wait()
            await self.server.stop()
            # Libraries sometimes swallow a cancellation that meets one of their own timeouts.
            while tasks := [task for task in tasks if task.cancel()]:
                await asyncio.wait(tasks, timeout=0.5)
        log.info("stopped")

    async def _watch_health(self) -> None:
        await asyncio.sleep(_CHECK_SECONDS if await self.report_health() else 0.1)

    async def _report_own_health(self) -> bool:
        try:
            for check in self._checks:
                await check()
        except Exception:
            await self.server.report(ready=False)
            raise
        await self.server.report(ready=True)
        return True


@dataclass(frozen=True)
class Service(Generic[S]):
    name: str
    settings: type[S]
    wire: Callable[[S, Host], Awaitable[None]]

    def run(self) -> None:
        """Serves until SIGTERM or SIGINT."""
        settings = read_settings(self.settings)
        start_logging(self.name, settings.log_level)
        uvloop.run(self._run(settings))

    async def _run(self, settings: S) -> None:
        async with AsyncExitStack() as closing:
            host = Host(self.name, settings, closing)
            try:
                await self.wire(settings, host)
            except Refusal as refusal:
                raise StartError(refusal.message) from refusal
            stop = asyncio.Event()
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            await host.serve(stop)
