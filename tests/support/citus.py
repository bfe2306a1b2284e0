"""A real Citus cluster on loopback: the official image where Docker answers, else an installed extension."""

import asyncio
import os
import secrets
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
from testcontainers.core.container import DockerContainer

from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_cli.provisioning.citus import Cluster, Node
from t3hex_runtime.errors import StartError
from tests.support.sql import execute

IMAGE = "citusdata/citus:14.0"
SHARDS = 8
# Each database that has the extension takes a background worker.
_SETTINGS = {
    "shared_preload_libraries": "citus,pg_stat_statements",
    "wal_level": "logical",
    "max_connections": 500,
    "max_worker_processes": 64,
    "max_replication_slots": 32,
    "max_wal_senders": 32,
}
_ALLOW_PLUGIN = "ALTER SYSTEM SET output_plugin_libraries = pgoutput, citus"


class Installed(Postgres):
    settings = Postgres.settings | {"max_connections": _SETTINGS["max_connections"]}

    @contextmanager
    def frozen(self):
        os.kill(self.pid, signal.SIGSTOP)
        pids = [self.pid, *map(int, Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split())]
        self._signal(pids, signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(pids, signal.SIGCONT)

    @staticmethod
    def _signal(pids, number):
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, number)


class Contained:
    """It uses the host's network, so that the nodes and the tests have the same address for it."""

    def __init__(self, password):
        self.port = free_port()
        self.url = f"postgresql://postgres:{password}@{HOST}:{self.port}/postgres?sslmode=disable"
        settings = _SETTINGS | {"listen_addresses": HOST}
        self._container = (
            DockerContainer(IMAGE, network_mode="host")
            .with_envs(POSTGRES_PASSWORD=password, PGPORT=str(self.port))
            .with_command(["postgres", *(f"--{name}={value}" for name, value in settings.items())])
        )
        self._created = False

    async def start(self):
        await asyncio.to_thread(
            self._container.get_wrapped_container().start if self._created else self._container.start
        )
        self._created = True
        async with asyncio.timeout(120):
            while True:
                with suppress(OSError, asyncpg.PostgresError):
                    return await execute(self.url, "SELECT")
                await asyncio.sleep(0.1)

    async def kill(self):
        await asyncio.to_thread(self._container.get_wrapped_container().kill)

    async def stop(self):
        await asyncio.to_thread(self._container.stop)

    @contextmanager
    def frozen(self):
        self._container.get_wrapped_container().pause()
        try:
            yield
        finally:
            self._container.get_wrapped_container().unpause()


async def citus_nodes(held, folder, count, *, in_containers=False):
    """Starts servers that share their superuser's password. The first is for a coordinator."""
    password = secrets.token_hex(16)
    nodes = [Contained(password) for _ in range(count)] if in_containers else await _installed(folder, count)
    for node in nodes:
        try:
            await node.start()
        except StartError as error:
            raise StartError(
                f"Put a PostgreSQL that has Citus first on the PATH, or start Docker. {error}"
            ) from None
        held.push_async_callback(node.stop)
        with suppress(asyncpg.UndefinedObjectError):  # Older servers allow any plugin.
            await execute(node.url, _ALLOW_PLUGIN, "SELECT pg_reload_conf()")
    return nodes


async def _installed(folder, count):
    first = Installed(folder / "0", say=print)
    await first.start()
    await first.stop()
    with (first.data / "postgresql.conf").open("a") as file:
        file.writelines(f"{name} = '{value}'\n" for name, value in _SETTINGS.items())
    for number in range(1, count):
        await asyncio.to_thread(subprocess.check_call, ["cp", "-a", folder / "0", folder / str(number)])
    return [Installed(folder / str(number), say=print) for number in range(count)]


async def distribute(postgres_url, workers, shards=SHARDS):
    url = urlsplit(postgres_url)
    cluster = Cluster(url, url.username, url.password, lambda _: None)
    return await cluster.spread_over([Node(HOST, each.port) for each in workers], cluster.coordinator, shards)


async def until_every_replica_has_its_lanes(stack):
    query = """
    SELECT FROM (SELECT DISTINCT node FROM game.shards()) AS workers JOIN game.heartbeats USING (node)
    HAVING count(*) >= $1 * (SELECT count(DISTINCT node) FROM game.shards())
    """
    async with asyncio.timeout(60):
        while not await stack.sql(query, len(stack.replicas["game"])):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
