"""A Redis client that fails quickly and never repeats a command by itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from t3hex_runtime.errors import Outage, StartError
from t3hex_runtime.settings import without_password

_WAIT_SECONDS = 3


def open_redis(url: str) -> Redis:
    """Connects when first used: a service starts, and moves are accepted, while Redis is down."""
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=32,
            timeout=_WAIT_SECONDS,
            socket_timeout=_WAIT_SECONDS,
            socket_connect_timeout=_WAIT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
    except ValueError:
        raise StartError("T3HEX_REDIS_URL is wrong: it must be like redis://:PASSWORD@HOST:6379/0.") from None
    return Redis.from_pool(pool)


@contextmanager
def redis_outages() -> Iterator[None]:
    try:
        yield
    except (RedisError, OSError) as error:
        raise Outage("Redis", error) from error


async def ping(redis: Redis) -> None:
    with redis_outages():
        await redis.ping()


async def require_redis(redis: Redis, url: str) -> None:
    try:
        await ping(redis)
    except Outage as outage:
        message = f"Cannot use Redis at {without_password(url)}: {outage.cause}"
        raise StartError(f"{message.rstrip('.')}. Start it, or correct T3HEX_REDIS_URL.") from None
