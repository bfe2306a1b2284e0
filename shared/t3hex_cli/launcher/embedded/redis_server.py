"""The embedded Redis. It keeps nothing on disk, since all durable data is in PostgreSQL."""

import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

import redis.asyncio
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from t3hex.private_files import write_private
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.programs import find_redis, server_environment
from t3hex_cli.launcher.embedded.server import EmbeddedServer
from t3hex_cli.launcher.ports import HOST
from t3hex_cli.launcher.process import LaunchOptions


class Redis(EmbeddedServer):
    name = "Redis"

    def __init__(self, folder: Path, *, say: Callable[[str], None]) -> None:
        super().__init__(folder, say=say)
        self._password = secrets.token_hex(24)

    @property
    def url(self) -> str:
        return f"redis://:{self._password}@{HOST}:{self.port}/0"

    async def _set_up(self, held: AsyncExitStack) -> Child:
        program, config = await find_redis(self._say), self.folder / "redis.conf"
        settings = f"bind {HOST}", f"port {self.port}", f"requirepass {self._password}", 'save ""', "hz 2"
        write_private(config, "".join(f"{line}\n" for line in settings))
        return Child(
            self.name,
            [str(program), str(config)],
            env=server_environment(),
            log=self.folder / "redis.log",
            say=self._say,
            launch=LaunchOptions(cwd=self.folder),
        )

    async def _ready(self) -> bool:
        try:
            async with redis.asyncio.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0)) as client:
                return bool(await client.ping())
        except redis.RedisError:
            return False
