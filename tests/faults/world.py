"""What the faults are done to: two replicas of each service, Redis, and PostgreSQL with a synchronous standby.

With CITUS in the environment, PostgreSQL is a coordinator and its workers instead, and Redis is a cluster.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg

from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_cli.launcher.ports import free_port
from t3hex_game.storage.shards import Shards
from t3hex_game.storage.store import Store
from t3hex_runtime.postgres.database import Database
from tests.faults.wires import wire_to
from tests.support.citus import citus_nodes
from tests.support.cluster import redis_cluster
from tests.support.servers import Servers, docker_answers
from tests.support.stacks import PLANTED, eventually, platform

MOVE_SECONDS = 12
TOKEN_SECONDS = 26


async def sql(postgres, query):
    connection = await asyncpg.connect(postgres.url)
    try:
        return await connection.fetch(query)
    finally:
        await connection.close()


async def events_in(world, postgres):
    """Each stored event's bytes, by its hash."""
    url = urlsplit(postgres.url)._replace(path=urlsplit(world.stack.postgres_url).path).geturl()
    with closing(Database(await asyncpg.create_pool(url, min_size=1))) as database:  # It may be read-only.
        game_ids = await database.value("SELECT array(SELECT DISTINCT game_id FROM game.events)")
        logs = await Store(database, Shards()).entries(game_ids)
    return {entry.hash: entry.event for entries in logs.values() for entry in entries}


async def lost_events(world):
    """What the old primary holds that its standby never got."""
    if world.lossy_failover is None:
        return {}
    old_primary, replicated = world.lossy_failover
    await old_primary.start()
    return {
        hash: event for hash, event in (await events_in(world, old_primary)).items() if hash not in replicated
    }


async def primary_and_standby(held, folder):
    primary = Postgres(folder / "primary", say=print)
    held.push_async_callback(primary.stop)
    await primary.start()
    await primary.stop()
    await asyncio.to_thread(subprocess.check_call, ["cp", "-a", folder / "primary", folder / "standby"])
    standby, data = Postgres(folder / "standby", say=print), folder / "standby" / "pgdata"
    held.push_async_callback(standby.stop)
    (data / "standby.signal").touch()
    os.chown(data / "standby.signal", data.stat().st_uid, -1)
    with (data / "postgresql.auto.conf").open("a") as settings:
        settings.write(f"primary_conninfo = '{primary.url}'\nwal_retrieve_retry_interval = 100ms\n")
    with (folder / "primary" / "pgdata" / "postgresql.auto.conf").open("a") as settings:
        settings.write("synchronous_standby_names = '*'\n")
    await primary.start()
    await standby.start()
    await eventually(lambda: sql(primary, "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"))
    return primary, standby


@asynccontextmanager
async def world(planted_fault=None, *, proxied=False):
    """With `proxied`, the wires to the first gateway are the platform's public addresses."""
    async with AsyncExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="t3hex-chaos-")))
        if os.environ.get("CITUS"):
            citus = await citus_nodes(held, folder, 4, in_containers=await asyncio.to_thread(docker_answers))
            postgres, standby, redis = citus[0], None, await held.enter_async_context(redis_cluster(folder))
        else:
            citus, (postgres, standby), redis = (
                [],
                await primary_and_standby(held, folder),
                Redis(folder, say=print),
            )
            held.push_async_callback(redis.stop)
            await redis.start()
        wires = {"postgres": await held.enter_async_context(wire_to(postgres.port))}
        if not citus:  # A cluster's clients find its nodes themselves.
            wires["redis"] = await held.enter_async_context(wire_to(redis.port))
        redis_url = redis.url if citus else wires["redis"].in_place_of(redis.url)
        servers = Servers(wires["postgres"].in_place_of(postgres.url), redis_url, bool(citus), tuple(citus))
        env = (
            {"PYTHONPATH": os.pathsep.join([str(PLANTED), *sys.path]), "PLANTED_FAULT": planted_fault}
            if planted_fault
            else {}
        )
        for name in ("gateway-1", "gateway-2", "web-1", "web-2"):
            wires[name] = await held.enter_async_context(wire_to(free_port()))
        public = {
            "public_grpc": f"127.0.0.1:{wires['gateway-1'].port}",
            "public_url": f"http://127.0.0.1:{wires['web-1'].port}",
        }
        stack = await held.enter_async_context(
            platform(
                servers,
                full=True,
                move_seconds=MOVE_SECONDS,
                token_seconds=TOKEN_SECONDS,
                no_show_seconds=2,
                zen_seconds=0.01,
                pack_seconds=10,
                postgres_connections=8,
                env=env,
                expect_faults=bool(env),
                **public if proxied else {},
            )
        )
        for number, gateway in enumerate(stack.replicas["gateway"], 1):
            for name, address in (("gateway", gateway.address), ("web", gateway.env["T3HEX_WEB_LISTEN"])):
                wires[f"{name}-{number}"].target_port = int(address.rpartition(":")[2])
        grpc_ports, web_ports = (
            [wires[f"{name}-{number}"].port for number in (1, 2)] for name in ("gateway", "web")
        )
        yield SimpleNamespace(
            stack=stack,
            postgres=postgres,
            standby=standby,
            workers=citus[1:],
            lossy_failover=None,
            redis=redis,
            wires=wires,
            address=",".join(f"127.0.0.1:{port}" for port in grpc_ports),
            web_urls=[f"http://127.0.0.1:{port}" for port in web_ports],
        )
