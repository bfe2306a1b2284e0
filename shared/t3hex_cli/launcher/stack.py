"""The whole platform on loopback: PostgreSQL, Redis, and every service as a child process."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from typing import Self

from t3hex.client.rpc.transport import open_channel
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_cli.launcher.folders import locked
from t3hex_cli.launcher.ports import HOST, free_port, require_free
from t3hex_cli.launcher.process import run
from t3hex_cli.launcher.secrets import Secrets
from t3hex_cli.tasks import together
from t3hex_runtime.errors import StartError
from t3hex_runtime.messaging.bus import Bus
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.rpc.peers import is_serving
from t3hex_runtime.rpc.server import EVERYTHING
from t3hex_runtime.services import SERVICES
from t3hex_runtime.settings import PostgresSettings, RedisSettings, read_settings

# -P keeps the working folder, and whatever is in it, off the import path.
_T3HEX = (sys.executable, "-P", "-m", "t3hex_cli")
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
        argv = [*_T3HEX, "serve", service]
        super().__init__(name, argv, env=env, log=folder / "logs" / f"{name}.log", say=say)
        self.address = address
        self.env = env

    async def start_serving(self) -> None:
        async with open_channel(self.address) as channel:
            await self.start(lambda: is_serving(channel, EVERYTHING))


class Stack:
    """An async context manager. `settings` are added to the environment that the services inherit."""

    def __init__(
        self,
        folder: Path,
        *,
        port: int | None = None,
        web_port: int | None = None,
        replicas: int = 1,
        settings: Mapping[str, str] | None = None,
        say: Callable[[str], None],
    ) -> None:
        if port is not None:
            require_free(port)
        if web_port is not None:
            require_free(web_port, "--web-port")
        self.folder = folder.resolve()
        self.replicas: dict[str, list[Replica]] = {}
        self._env = {**os.environ, **(settings or {})}
        host = f"tls://{HOST}" if self._env.get("T3HEX_TLS_CERT") else HOST
        self._addresses = {name: [f"{host}:{free_port()}" for _ in range(replicas)] for name in SERVICES}
        self._addresses["gateway"][0] = self.address = f"{host}:{port or free_port()}"
        self._web_ports = [web_port or free_port(), *(free_port() for _ in range(1, replicas))]
        self.web_url = f"{'http' if host == HOST else 'https'}://{HOST}:{self._web_ports[0]}"
        self._say = say
        self._running = AsyncExitStack()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as running:
            running.enter_context(locked(self.folder, "t3hex"))
            self.secrets = Secrets(self.folder)
            await together([self._compile_zen(), self._provide_servers(running)])
            self.replicas = {name: self._replicas_of(name) for name in SERVICES}
            running.push_async_callback(self._stop_services)
            await together(replica.start_serving() for name in SERVICES for replica in self.replicas[name])
            self._running = running.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._running.aclose()

    async def _compile_zen(self) -> None:
        """Compiles Zen first, so that no game's clock runs meanwhile and no bot keeps the compiler's memory."""
        result = await run([*_T3HEX, "compile"], env=self._env, on_line=self._say)
        if not result.ok:
            raise StartError("Zen could not be compiled. 't3hex compile' tries again.")

    async def _provide_servers(self, running: AsyncExitStack) -> None:
        await self._provide_postgres(running)
        await self._provide_redis(running)

    async def _provide_postgres(self, running: AsyncExitStack) -> None:
        if url := self._env.get("T3HEX_POSTGRES_URL"):
            read_settings(PostgresSettings, listen=self.address, postgres_url=url)
            (await Database.open(url, 1, "t3hex up")).close()
        else:
            self.postgres = Postgres(self.folder, say=self._say)
            running.push_async_callback(self.postgres.stop)
            await self.postgres.start()
            self._env["T3HEX_POSTGRES_URL"] = self.postgres.url
            self._env["T3HEX_POSTGRES_FOLDER"] = str(self.postgres.data)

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
        replicas = []
        for n, address in enumerate(self._addresses[service], 1):
            name, web = f"{service}-{n}" if n > 1 else service, f"{HOST}:{self._web_ports[n - 1]}"
            own = {"T3HEX_LISTEN": address.removeprefix("tls://"), "T3HEX_WEB_LISTEN": web, **_UNSHARED}
            replicas.append(Replica(name, service, address, env | own, self.folder, self._say))
        return replicas

    async def _stop_services(self) -> None:
        for last in (False, True):
            names = [name for name, spec in SERVICES.items() if spec.stops_last == last]
            await together(replica.stop() for name in names for replica in self.replicas[name])
