"""Real PostgreSQL and Redis for tests: containers where Docker answers, else the embedded servers."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path

import docker
from testcontainers.community.postgres import PostgresContainer
from testcontainers.community.redis import RedisContainer
from testcontainers.core.docker_client import get_docker_host

from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from tests.support.citus import citus_nodes
from tests.support.cluster import redis_cluster
from tests.support.pooler import pooler


@dataclass(frozen=True)
class Servers:
    postgres_url: str
    """A superuser's, so that a test can create a database of its own."""
    redis_url: str
    redis_cluster: bool = False
    citus: tuple = ()
    """The coordinator, two workers and a spare, if each stack's database is to be distributed."""
    forks: bool = False
    """Whether stacks fork their services, which starts them sooner. A benchmark needs them to share no memory."""


@asynccontextmanager
async def servers() -> AsyncIterator[Servers]:
    """In the environment, REDIS_CLUSTER makes Redis a cluster of three nodes, and PGBOUNCER adds a pooler.

    CITUS makes clusters of both.
    """
    in_containers = await asyncio.to_thread(docker_answers)
    async with AsyncExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="t3hex-cluster-")))
        if os.environ.get("CITUS"):
            nodes = await citus_nodes(held, folder, 4, in_containers=in_containers)
            running = Servers(nodes[0].url, "", citus=tuple(nodes))
        else:
            running = await (_in_containers if in_containers else _embedded)(held)
        if os.environ.get("REDIS_CLUSTER") or running.citus:
            cluster = await held.enter_async_context(redis_cluster(folder))
            running = replace(running, redis_url=cluster.url, redis_cluster=True)
        if os.environ.get("PGBOUNCER"):
            running = replace(
                running, postgres_url=await held.enter_async_context(pooler(running.postgres_url))
            )
        yield running


def docker_answers() -> bool:
    try:
        # testcontainers' own settings can name an engine that the environment doesn't.
        host = get_docker_host()
        environment = {**os.environ, "DOCKER_HOST": host} if host else None
        with closing(docker.from_env(timeout=5, environment=environment)) as client:
            return bool(client.ping())
    except (docker.errors.DockerException, OSError):
        return False


async def _in_containers(held: AsyncExitStack) -> Servers:
    postgres = PostgresContainer("postgres:18-alpine", driver=None).with_command(
        "postgres -c fsync=on -c synchronous_commit=on -c max_connections=200"
    )
    redis = RedisContainer("redis:8-alpine")
    for container in (postgres, redis):
        held.push_async_callback(asyncio.to_thread, container.stop)
        await asyncio.to_thread(container.start)
    redis_address = f"{redis.get_container_host_ip()}:{redis.get_exposed_port(redis.port)}"
    return Servers(postgres.get_connection_url(), f"redis://{redis_address}/0")


async def _embedded(held: AsyncExitStack) -> Servers:
    folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="t3hex-test-")))
    postgres, redis = Postgres(folder, say=print), Redis(folder, say=print)
    for server in (postgres, redis):
        await server.start()
        held.push_async_callback(server.stop)
    return Servers(postgres.url, redis.url)
