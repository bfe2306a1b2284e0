"""The Redis client, single or clustered, and the partitioning of games over its keys."""

import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redis.asyncio import BlockingConnectionPool, ConnectionPool, Redis, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ReadOnlyError, RedisClusterException, RedisError
from redis.maint_notifications import MaintNotificationsConfig

from t3hex.v1.game_internal_pb2 import RedisPartition
from t3hex_runtime.errors import Outage, StartError
from t3hex_runtime.settings import without_password

WAIT_SECONDS = 3
# No retries: a repeated XADD is harmless, but waiting on a dead server is not.
_OPTIONS: dict[str, Any] = {
    "socket_timeout": WAIT_SECONDS,
    "socket_connect_timeout": WAIT_SECONDS,
    "retry": Retry(NoBackoff(), 0),
    "protocol": 2,
}


class Partition(NamedTuple):
    """A share of the games. The braces in its keys keep them all on one node of a cluster."""

    prefix: str
    number: int
    of: int

    def key(self, name: str) -> str:
        return f"{self.prefix}:{{{self.number}}}:{name}"

    def message(self) -> RedisPartition:
        return RedisPartition(number=self.number, count=self.of)

    def channel(self, game_id: str) -> str:
        """Names the pub/sub channel that carries a game's events to the replicas that have its watchers."""
        return self.key(f"game:{game_id}")


def crc_of(game_id: str) -> int:
    return zlib.crc32(game_id.encode())


class Bus:
    """A Redis client that connects on first use, so a service can start, and take moves, while Redis is down."""

    def __init__(
        self, url: str, *, cluster: bool = False, prefix: str = "t3hex", partitions: int = 1
    ) -> None:
        self.partitions = [Partition(prefix, number, partitions) for number in range(partitions)]
        self._url = url
        self._cluster = cluster
        try:
            if cluster:
                self.redis: Any = RedisCluster.from_url(
                    url,
                    max_connections=10_000,
                    require_full_coverage=False,
                    # Otherwise it forgets the name given, and cannot find nodes that all have new addresses.
                    dynamic_startup_nodes=False,
                    **_OPTIONS,
                )
            else:
                connections = 32 + 2 * partitions
                pool = BlockingConnectionPool.from_url(
                    url,
                    max_connections=connections,
                    timeout=WAIT_SECONDS,
                    # A demoted primary keeps its connections. This closes them, though nothing is retried.
                    retry_on_error=[ReadOnlyError],
                    **_OPTIONS,
                )
                self.redis = Redis.from_pool(pool)
        except (ValueError, RedisClusterException):
            raise StartError(
                "T3HEX_REDIS_URL is wrong: it must be like redis://:PASSWORD@HOST:6379/0."
            ) from None

    def partition_of(self, game_id: str) -> Partition:
        return self.partitions[crc_of(game_id) % len(self.partitions)]

    @asynccontextmanager
    async def connection(self, partition: Partition) -> AsyncIterator[Any]:
        """Opens a raw connection, with no timeout, to the partition's node. It takes commands while subscribed."""
        url = urlsplit(self._url)
        if self._cluster:
            await self.redis.initialize()
            await self.redis.nodes_manager.initialize()
            node = self.redis.get_node_from_key(partition.key(""))
            host = f"[{node.host}]" if ":" in node.host else node.host
            url = url._replace(netloc="".join(url.netloc.rpartition("@")[:2]) + f"{host}:{node.port}")
        options = {
            **_OPTIONS,
            "protocol": 3,
            "maint_notifications_config": MaintNotificationsConfig(enabled=False),
        }
        pool = ConnectionPool.from_url(url.geturl() if self._cluster else self._url, **options)
        connection = pool.make_connection()  # type: ignore[no-untyped-call]
        try:
            await connection.connect()
            connection.socket_timeout = None
            yield connection
        finally:
            await connection.disconnect(nowait=True)

    async def ping(self) -> None:
        with redis_outages():
            await self.redis.exists(self.partitions[0].key(""))

    async def require_answer(self) -> None:
        try:
            await self.ping()
        except TypeError:
            raise StartError(
                "T3HEX_REDIS_URL is wrong: it has an option that the Redis client lacks."
            ) from None
        except Outage as outage:
            message = f"Cannot use Redis at {without_password(self._url)}: {outage.cause}"
            raise StartError(f"{message.rstrip('.')}. Start it, or correct T3HEX_REDIS_URL.") from None

    async def aclose(self) -> None:
        await self.redis.aclose()


@contextmanager
def redis_outages() -> Iterator[None]:
    try:
        yield
    except (RedisError, RedisClusterException, OSError) as error:
        raise Outage("Redis", error) from error
