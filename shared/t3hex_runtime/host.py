"""`Host`, through which a service's wiring opens connections, serves its API and runs background jobs."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import AsyncExitStack, suppress
from functools import partial
from types import ModuleType
from typing import Any, TypeVar

import grpc

from t3hex.client.rpc.transport import open_channel
from t3hex.v1 import operations_pb2
from t3hex.v1.account_internal_pb2_grpc import AccountInternalServiceStub
from t3hex_runtime.auth.access_poller import AccessPoller, OnShutOut, Source
from t3hex_runtime.auth.audit_log import AuditLog, PostgresAuditStore, RedisAuditStore
from t3hex_runtime.auth.callers import Guard
from t3hex_runtime.auth.keyring import Keyring
from t3hex_runtime.errors import Outage
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.limits.counters import RateLimit, StreamLimit
from t3hex_runtime.limits.disk import Disk
from t3hex_runtime.limits.usage import PostgresUsage, RedisUsage, SharedUsage
from t3hex_runtime.loops import forever
from t3hex_runtime.messaging.bus import Bus
from t3hex_runtime.messaging.consumer import Consumer, EventHandler
from t3hex_runtime.operations import Operations
from t3hex_runtime.play.replicas import follow_replicas
from t3hex_runtime.play.router import Router
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.postgres.migrations import migrate
from t3hex_runtime.rpc.methods import Methods, RpcHandler, server_of, service_of
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.rpc.server import Server
from t3hex_runtime.settings import (
    KeyringSettings,
    PlayerFacingSettings,
    PostgresSettings,
    RedisSettings,
    ServiceSettings,
)
from t3hex_runtime.telemetry.logs import log
from t3hex_runtime.telemetry.metrics import Gauges, Measure, serve_metrics

Limit = TypeVar("Limit", bound=RateLimit | StreamLimit)

_CHECK_SECONDS = 4
_EXPORT_SECONDS = 5
_DISK_SECONDS = 2
_OPEN_STREAMS = Measure("open_streams", "Response streams that this replica has open.")


class Host:
    """Owns a service's server, connections and jobs, and closes them when the service stops."""

    def __init__(self, name: str, settings: ServiceSettings, closing: AsyncExitStack) -> None:
        self.server = Server(settings)
        self.admission = Admission(settings)
        self.guard = Guard(settings.trusted_credentials)
        self.guard.on_sign_out.append(self.server.streams.end_those_of)
        self._usage: SharedUsage | None = None
        self.gauges = Gauges()
        self.gauges.add(self._measure)
        self.report_health: Callable[[], Awaitable[bool]] = self._report_own_health
        self._name = name
        self._settings = settings
        self._closing = closing
        self._has_been_ready = asyncio.Event()
        self._audit_log = AuditLog(name)
        self._checks: list[Callable[[], Awaitable[None]]] = []
        self._jobs: list[Callable[[], Coroutine[Any, Any, None]]] = []
        self.operations = Operations(name, self.require_ready, self.gauges, self._audit_log)
        self.operations_handlers: object = self.operations

    async def database(self, settings: PostgresSettings) -> Database:
        """Opens a pool and migrates the service's schema. The service is not ready while PostgreSQL is down."""
        database = await self.separate_pool(settings, settings.postgres_connections)
        await migrate(database, self._name)
        self._checks.append(database.ping)
        self._audit_log.store = PostgresAuditStore(database, self._name)
        self._usage = usage = PostgresUsage(database, self._name)
        self.run(partial(forever, usage.forget_old, pause=60))
        disk = Disk(database, settings)
        await disk.check()
        self.admission.require_disk, self.operations.disk_trouble = disk.require_room, disk.trouble
        self.gauges.add(disk.measure)
        self.run(partial(forever, disk.check, pause=_DISK_SECONDS))
        return database

    async def separate_pool(self, settings: PostgresSettings, connections: int) -> Database:
        """Opens another pool, so that one kind of query cannot crowd out another."""
        database = await Database.open(settings.postgres_url, connections, f"t3hex {self._name}")
        self._closing.callback(database.close)
        return database

    async def keyring(
        self, database: Database, kind: str, configured: list[bytes], settings: KeyringSettings
    ) -> Keyring:
        keyring = await Keyring(database, self._name, kind, configured, settings.key_notice_seconds).open()
        self.run(keyring.run)
        return keyring

    async def bus(self, settings: RedisSettings, *, vital: bool) -> Bus:
        """Opens Redis. With `vital`, the service does not start, and is not ready, while Redis is down."""
        bus = Bus(
            settings.redis_url,
            cluster=settings.redis_cluster,
            prefix=settings.redis_prefix,
            partitions=settings.redis_partitions,
        )
        self._closing.push_async_callback(bus.aclose)
        self._audit_log.store = self._audit_log.store or RedisAuditStore(bus, self._name)
        self._usage = self._usage or RedisUsage(bus, self._name)
        if vital:
            await bus.require_answer()
            self._checks.append(bus.ping)
        return bus

    def channel(self, address: str) -> grpc.aio.Channel:
        channel = open_channel(address)
        self._closing.push_async_callback(channel.close, None)
        return channel

    def router(self, game_address: str) -> Router:
        """Connects to every `game` replica. While one is overloaded, this service refuses new games."""
        router = Router()
        self.admission.overloaded_elsewhere = router.overloaded
        self.gauges.add(router.measure)
        self.run(partial(follow_replicas, game_address, router))
        return router

    def consume(
        self, bus: Bus, stream: str, handler: EventHandler, pause: float = 0, batches: int = 256
    ) -> Consumer:
        """Consumes an event stream, so many `batches` at once. A `pause` after each read makes them larger."""
        consumer = self.operations.consumer = Consumer(bus, stream, self._name, handler, pause, batches)
        self.gauges.add(consumer.measure)
        self.run(consumer.run)
        return consumer

    def admit_players(
        self, rules: PlayerFacingSettings | Source, on_shut_out: OnShutOut | None = None
    ) -> None:
        """Turns on players' tokens and limits. The service is not ready until it has fetched the token keys."""
        if isinstance(rules, PlayerFacingSettings):
            account = Peer("account", self.channel(rules.account_address), rules.credential)
            rules = partial(account.call, AccountInternalServiceStub(account.channel).GetAccessRules)
        self._checks.append(self.guard.require_keys)
        self.admission.share_through(self._usage)
        self.run(AccessPoller(rules, self.guard, on_shut_out).run)

    def rate_limit(self, name: str, most: int, seconds: int) -> RateLimit:
        return self.shared_limit(RateLimit(name, most, seconds))

    def shared_limit(self, limit: Limit) -> Limit:
        limit.shared = self._usage
        self.run(limit.run)
        return limit

    def offer(self, proto: ModuleType, handlers: object, own: Mapping[str, RpcHandler] | None = None) -> None:
        """Serves the one service of a generated `_pb2` module. The methods in `own` do their own checks."""
        service, own = service_of(proto), own or {}
        methods = Methods(self.guard, self.admission, self.server.streams, self._audit_log)
        here = [method for method in service.methods if server_of(method, self._name) == self._name]
        guarded = methods.of([method for method in here if method.name not in own], handlers)
        self.server.add(service, {**guarded, **own})

    def run(self, *jobs: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Adds jobs that run for as long as the service does. If one fails, the process exits."""
        self._jobs.extend(jobs)

    def at_stop(self, work: Callable[[], Awaitable[None]]) -> None:
        """Adds work to try briefly once the jobs have ended, before the connections are closed."""

        async def try_briefly() -> None:
            with suppress(Outage, TimeoutError):
                await asyncio.wait_for(work(), 1)

        self._closing.push_async_callback(try_briefly)

    async def require_ready(self) -> None:
        for check in self._checks:
            await check()

    async def until_ready(self) -> None:
        await self._has_been_ready.wait()

    async def serve(self, stop: asyncio.Event) -> None:
        self.offer(operations_pb2, self.operations_handlers)
        self.run(partial(forever, self._watch_health), self.server.run, self.admission.run)
        if self._settings.metrics_listen:
            serve_metrics(self._settings.metrics_listen)
            self.run(partial(forever, self.gauges.export, pause=_EXPORT_SECONDS))
        await self.server.start()
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job()) for job in self._jobs]
            log.info("serving")
            await stop.wait()
            await self.server.stop()
            # Libraries sometimes swallow a cancellation that meets one of their own timeouts.
            while tasks := [task for task in tasks if task.cancel()]:
                await asyncio.wait(tasks, timeout=0.5)
        log.info("stopped")

    async def _measure(self) -> dict[Measure, float]:
        return {_OPEN_STREAMS: len(self.server.streams)}

    async def _watch_health(self) -> None:
        await asyncio.sleep(_CHECK_SECONDS if await self.report_health() else 0.1)

    async def _report_own_health(self) -> bool:
        try:
            await self.require_ready()
        except Outage:
            await self.server.report(ready=False)
            return False
        self._has_been_ready.set()
        await self.server.report(ready=True)
        return True
