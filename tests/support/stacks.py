"""The whole platform for a test, and ways to reach into it."""

import asyncio
import json
import os
import signal
import tempfile
from contextlib import asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
from redis.asyncio import Redis

from t3hex.client import Operator
from t3hex.client.transport import open_channel
from t3hex_cli.launcher.stack import Stack
from t3hex_runtime.peers import is_serving
from t3hex_runtime.server import EVERYTHING

_redis_databases = count(1)
_names = count(1)


class Platform(Stack):
    """Two replicas of each service by default, on a database of its own."""

    postgres_url: str
    redis_url: str

    async def sql(self, query, *arguments):
        connection = await asyncpg.connect(self.postgres_url)
        try:
            return await connection.fetch(query, *arguments)
        finally:
            await connection.close()

    async def tamper(self, statement):
        """Changes the events as only someone with the run of the database could."""
        connection = await asyncpg.connect(self.postgres_url)
        try:
            await connection.execute(
                f"ALTER TABLE game.events DISABLE TRIGGER append_only; {statement};"
                "ALTER TABLE game.events ENABLE ALWAYS TRIGGER append_only"
            )
        finally:
            await connection.close()

    async def redis_command(self, *command):
        async with Redis.from_url(self.redis_url, protocol=2) as redis:
            return await redis.execute_command(*command)

    def operator(self):
        return Operator(self.secrets.credentials["operator"], self.address)

    def addresses(self, service):
        return [replica.address for replica in self.replicas[service]]

    @asynccontextmanager
    async def without(self, *services, only=None):
        """Kills every replica of the services, or only one of each, and starts them again afterwards."""
        replicas = [r for name in services for n, r in enumerate(self.replicas[name]) if only in (None, n)]
        await asyncio.gather(*(replica.kill() for replica in replicas))
        try:
            yield
        finally:
            await asyncio.gather(*(replica.start_serving() for replica in replicas))
            await self.settle()

    @contextmanager
    def frozen(self, service):
        pids = [replica.pid for replica in self.replicas[service]]
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            for pid in pids:
                os.kill(pid, signal.SIGCONT)

    async def settle(self):
        """Waits until every gateway reaches every service again."""
        for address in self.addresses("gateway"):
            async with open_channel(address) as channel:
                await eventually(lambda channel=channel: is_serving(channel, EVERYTHING))

    def log_text(self):
        return "".join(replica.log.read_text() for replicas in self.replicas.values() for replica in replicas)

    def faults_logged(self):
        """Tracebacks, and any line that did not come through the logger."""
        lines = self.log_text().splitlines()
        return [line for line in lines if not line.startswith("{") or "exception" in json.loads(line)]


async def new_database(servers):
    name = f"t3hex_{next(_names)}"
    connection = await asyncpg.connect(servers.postgres_url)
    try:
        await connection.execute(f"CREATE DATABASE {name}")
    finally:
        await connection.close()
    return urlsplit(servers.postgres_url)._replace(path=f"/{name}").geturl()


async def new_redis_database(servers):
    """The first two belong to the stacks that last the whole run, and the rest are used in turn."""
    number = next(_redis_databases)
    url = urlsplit(servers.redis_url)._replace(path=f"/{number % 13 + 3}").geturl()
    async with Redis.from_url(url) as redis:
        await redis.flushdb()
    return url


@asynccontextmanager
async def platform(servers, *, replicas=2, redis_database=None, **settings):
    """Settings are given without their prefix. No service may log a traceback while it runs."""
    postgres_url = settings.pop("postgres_url", None) or await new_database(servers)
    if redis_database is None:
        redis_url = await new_redis_database(servers)
    else:
        redis_url = urlsplit(servers.redis_url)._replace(path=f"/{redis_database}").geturl()
    settings = {
        "postgres_url": postgres_url,
        "redis_url": redis_url,
        "postgres_connections": 4,
        "zen_seconds": 0.05,
        **settings,
    }
    env = {f"T3HEX_{name.upper()}": str(value) for name, value in settings.items()}
    with tempfile.TemporaryDirectory(prefix="t3hex-stack-") as folder:
        stack = Platform(Path(folder), replicas=replicas, settings=env, say=print)
        stack.postgres_url, stack.redis_url = postgres_url, settings["redis_url"]
        async with stack:
            yield stack
        assert stack.faults_logged() == []


async def eventually(condition, seconds=30):
    """The first true value that the condition gives."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := (await value if asyncio.iscoroutine(value) else value):
                return value
            await asyncio.sleep(0.02)
