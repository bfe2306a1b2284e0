"""The whole platform on one machine: PostgreSQL, Redis, and every service as a child process."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from typing import Self

from prometheus_client import CollectorRegistry

from t3hex.client.rpc.transport import open_channel
from t3hex_cli.launcher.certificates import Certificate
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.caddy import Caddy, PublicHost
from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_cli.launcher.folders import locked
from t3hex_cli.launcher.metrics import ReplicaMetrics, Target
from t3hex_cli.launcher.ports import HOST, Endpoint, free_endpoint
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
from t3hex_runtime.telemetry.metrics import serve_metrics

# -P keeps the working folder, and whatever is in it, off the import path.
_T3HEX = (sys.executable, "-P", "-m", "t3hex_cli")
# Caddy ends TLS, and adds each caller's address to `x-forwarded-for`.
_BEHIND_CADDY = {"T3HEX_PROXY_HOPS": "2", "T3HEX_WEB_PROXY_HOPS": "1"}
_WITHOUT_TLS = {"T3HEX_TLS_CERT": "", "T3HEX_TLS_KEY": ""}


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
    """An async context manager. `settings` are added to the environment that the services inherit.

    The first gateway listens at `grpc` and `web`, and everything else on free ports of loopback.
    """

    def __init__(
        self,
        folder: Path,
        *,
        grpc: Endpoint | None = None,
        web: Endpoint | None = None,
        metrics: Endpoint | None = None,
        public: PublicHost | None = None,
        replicas: int = 1,
        settings: Mapping[str, str] | None = None,
        say: Callable[[str], None],
    ) -> None:
        self.folder = folder.resolve()
        self.replicas: dict[str, list[Replica]] = {}
        self._env = {**os.environ, **(settings or {})}
        self._grpc = {name: [free_endpoint() for _ in range(replicas)] for name in SERVICES}
        self._web = [free_endpoint() for _ in range(replicas)]
        self._grpc["gateway"][0], self._web[0] = grpc or self._grpc["gateway"][0], web or self._web[0]
        self.caddy = public and Caddy(self.folder, public, self._grpc["gateway"], self._web, say=say)
        if self.caddy:
            self._env = {**_BEHIND_CADDY, "T3HEX_PUBLIC_URL": self.caddy.url, **self._env, **_WITHOUT_TLS}
        self._tls = bool(self._env.get("T3HEX_TLS_CERT"))
        self.address = self._address_of(self._grpc["gateway"][0])
        self.web_url = f"{'https' if self._tls else 'http'}://{self._web[0].from_here}"
        self._metrics = metrics
        self._targets: list[Target] = []
        self._say = say
        self._running = AsyncExitStack()

    async def __aenter__(self) -> Self:
        self._require_certificate_for_loopback()
        async with AsyncExitStack() as running:
            running.enter_context(locked(self.folder, "t3hex"))
            self.secrets = Secrets(self.folder)
            # No service starts before Caddy has its certificate, so that no clock runs while nobody can connect.
            await together([self._compile_zen(), self._provide_servers(running)])
            self.replicas = {name: self._replicas_of(name) for name in SERVICES}
            self._serve_metrics(running)
            running.push_async_callback(self._stop_services)
            await together(replica.start_serving() for name in SERVICES for replica in self.replicas[name])
            self._running = running.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._running.aclose()

    def _address_of(self, endpoint: Endpoint) -> str:
        return f"{'tls://' if self._tls else ''}{endpoint.from_here}"

    def _require_certificate_for_loopback(self) -> None:
        """The services call each other on loopback, and would wait for ever on a certificate that they refuse."""
        chain, key, authority = (self._env.get(f"T3HEX_TLS_{name}") for name in ("CERT", "KEY", "CA"))
        if not (chain and key):
            return
        certificate = Certificate(Path(chain), Path(key))
        for host in {HOST, self._grpc["gateway"][0].from_here.host}:
            if fault := certificate.fault_for(host, Path(authority) if authority else None):
                raise StartError(
                    f"The services cannot use {chain} among themselves: {fault}. To serve other machines with it, "
                    f"add --public HOST. Otherwise it must name {host}, and T3HEX_TLS_CA its authority."
                )

    def _serve_metrics(self, running: AsyncExitStack) -> None:
        if self._metrics:
            (registry := CollectorRegistry()).register(ReplicaMetrics(self._targets))
            server = serve_metrics(str(self._metrics), registry)
            running.callback(server.server_close)
            running.callback(server.shutdown)

    async def _compile_zen(self) -> None:
        """Compiles Zen first, so that no game's clock runs meanwhile and no bot keeps the compiler's memory."""
        result = await run([*_T3HEX, "compile"], env=self._env, on_line=self._say)
        if not result.ok:
            raise StartError("Zen could not be compiled. 't3hex compile' tries again.")

    async def _provide_servers(self, running: AsyncExitStack) -> None:
        if self.caddy:
            running.push_async_callback(self.caddy.stop)
            await self.caddy.start()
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
        peers = {
            f"T3HEX_{name.upper()}_ADDRESS": ",".join(map(self._address_of, endpoints))
            for name, endpoints in self._grpc.items()
        }
        env, replicas = self._env | self.secrets.settings_for(service) | peers, []
        for index, endpoint in enumerate(self._grpc[service]):
            name = f"{service}-{index + 1}" if index else service
            own = {
                "T3HEX_LISTEN": str(endpoint),
                "T3HEX_WEB_LISTEN": str(self._web[index]),
                "T3HEX_METRICS_LISTEN": "",
            }
            if name != "gateway":  # One port cannot serve every process.
                own["T3HEX_HEALTH_LISTEN"] = ""
            if self._metrics:
                self._targets.append(target := Target(service, name, free_endpoint()))
                own["T3HEX_METRICS_LISTEN"] = str(target.endpoint)
            replicas.append(
                Replica(name, service, self._address_of(endpoint), env | own, self.folder, self._say)
            )
        return replicas

    async def _stop_services(self) -> None:
        for last in (False, True):
            names = [name for name, spec in SERVICES.items() if spec.stops_last == last]
            await together(replica.stop() for name in names for replica in self.replicas[name])
