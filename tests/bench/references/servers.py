"""A PostgreSQL and a Redis for the references alone, and a way to run a reference's server."""

import asyncio
import os
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_cli.launcher.ports import HOST


class Stores(NamedTuple):
    folder: Path
    postgres: Postgres
    redis: Redis

    @property
    def processes(self):
        return [("PostgreSQL", self.postgres.pid), ("Redis", self.redis.pid)]

    @asynccontextmanager
    async def server(self, name, argv, port, env=None):
        """Gives its process id, once it is listening."""

        async def listening():
            try:
                _, writer = await asyncio.open_connection(HOST, port)
            except OSError:
                return False
            writer.close()
            return True

        env = {**os.environ, **(env or {})}
        child = Child(name, list(map(str, argv)), env=env, log=self.folder / f"{name}.log", say=print)
        await child.start(listening)
        try:
            yield child.pid
        finally:
            await child.kill()


@asynccontextmanager
async def stores():
    async with AsyncExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="t3hex-references-")))
        servers = Postgres(folder, say=print), Redis(folder, say=print)
        for server in servers:
            await server.start()
            held.push_async_callback(server.stop)
        yield Stores(folder, *servers)
