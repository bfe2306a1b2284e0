"""The whole platform on loopback: PostgreSQL, Redis, and every service as a child process."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from typing import Self

from t3hex.client.transport import open_channel
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.folders import claimed
from t3hex_cli.launcher.ports import HOST, free_port, require_free
from t3hex_cli.launcher.postgres import Postgres
from t3hex_cli.launcher.redis_server import Redis
from t3hex_cli.launcher.secrets import Secrets
from t3hex_runtime.bus import Bus
from t3hex_runtime.peers import is_serving
from t3hex_runtime.postgres import Database
from t3hex_runtime.server import EVERYTHING
from t3hex_runtime.settings import PostgresSettings, RedisSettings, read_settings

# In the order of stopping: those that take calls from outside first, and then those that they call.
_WAVES = (("gateway", "bot", "clock", "matchmaker", "rating"), ("account", "game"))
SERVICES = tuple(name for wave in _WAVES for name in wave)

_EXPLAIN_WAIT_SECONDS = 8
_UNSHARED = {"T3HEX_HEALTH_LISTEN": "", "T3HEX_METRICS_LISTEN": ""}  # One port cannot serve every process.


class Replica(Child):
    def __init__(
        self,
        name: str,
        service: str,
        address: str,
        env: Mapping[str, str],
        folder: Path,
        say: Callable[[str], None],
    ) -> None:
        # -P keeps the working folder, and whatever is in it, off the import path.
        argv = [sys.executable, "-P", "-m", "t3hex_cli", "serve", service]
        super().__init__(name, argv, env=env, log=folder / "logs" / f"{name}.log", say=say)
        self.address = address
        self.env = env
        self.ready = False

    async def start_serving(self) -> None:
        async with open_channel(self.address) as channel:
            await self.start(lambda: is_serving(channel, EVERYTHING))
        self.ready = True


class Stack:
    """An async context manager. `settings` are added to the environment that the services inherit."""

    def __init__(
        self,
        folder: Path,
        *,
        port: int | None = None,
        replicas: int = 1,
        settings: Mapping[str, str] | None = None,
        say: Callable[[str], None],
    ) -> None:
        if port is not None:
            require_free(port)
        self.folder = folder.resolve()
        self.replicas: dict[str, list[Replica]] = {}
        self._env = {**os.environ, **(settings or {})}
        host = f"tls://{HOST}" if self._env.get("T3HEX_TLS_CERT") else HOST
        self._addresses = {name: [f"{host}:{free_port()}" for _ in range(replicas)] for name in SERVICES}
        self._addresses["gateway"][0] = self.address = f"{host}:{port or free_port()}"
        self._say = say
        self._running = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as running:
            running.enter_context(claimed(self.folder, "t3hex"))
            self.secrets = Secrets(self.folder)
            await self._provide_postgres(running)
            await self._provide_redis(running)
            self.replicas = {name: self._replicas_of(name) for name in SERVICES}
            running.push_async_callback(self._stop_services)
            await self._start_services()
            self._running = running.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._running.aclose()

    async def _provide_postgres(self, running: AsyncExitStack) -> None:
        if url := self._env.get("T3HEX_POSTGRES_URL"):
            read_settings(PostgresSettings, listen=self.address, postgres_url=url)
            (await Database.open(url, 1, "t3hex up")).close()
        else:
            self.postgres = Postgres(self.folder, say=self._say)
            running.push_async_callback(self.postgres.stop)
            await self.postgres.start()
            self._env["T3HEX_POSTGRES_URL"] = self.postgres.url

    async def _provide_redis(self, running: AsyncExitStack) -> None:
        if url := self._env.get("T3HEX_REDIS_URL"):
            cluster = self._env.get("T3HEX_REDIS_CLUSTER") or False
            settings = read_settings(RedisSettings, listen=self.address, redis_url=url, redis_cluster=cluster)
            async with aclosing(Bus(url, cluster=settings.redis_cluster)) as bus:
                await bus.require_answer()
        else:
            self.redis = Redis(self.folder, say=self._say)
            running.push_async_callback(self.redis.stop)
            await self.redis.start()
            self._env["T3HEX_REDIS_URL"] = self.redis.url

    def _replicas_of(self, service: str) -> list[Replica]:
        env = {
            **self._env,
            **self.secrets.settings_for(service),
            **{f"T3HEX_{name.upper()}_ADDRESS": ",".join(all_of) for name, all_of in self._addresses.items()},
        }
        return [
            Replica(
                f"{service}-{n}" if n > 1 else service,
                service,
                address,
                {**env, "T3HEX_LISTEN": address.removeprefix("tls://"), **_UNSHARED},
                self.folder,
                self._say,
            )
            for n, address in enumerate(self._addresses[service], 1)
        ]

    async def _start_services(self) -> None:
        explanation = asyncio.get_running_loop().call_later(_EXPLAIN_WAIT_SECONDS, self._explain_wait)
        try:
            await _all(replica.start_serving() for name in SERVICES for replica in self.replicas[name])
        finally:
            explanation.cancel()

    def _explain_wait(self) -> None:
        if not self.replicas["bot"][0].ready:
            self._say("Still starting. The first start takes longer, as it compiles Zen ...")

    async def _stop_services(self) -> None:
        for wave in _WAVES:
            await _all(replica.stop() for name in wave for replica in self.replicas[name])


async def _all(work: Iterable[Awaitable[None]]) -> None:
    """Runs them together. The first failure cancels the rest, and is raised as itself."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
