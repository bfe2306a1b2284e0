"""PostgreSQL and Redis as others run them: with failovers, and with defaults that are not ours."""

import asyncio
import socket
import tempfile
from contextlib import AsyncExitStack, aclosing, closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from redis.asyncio import Redis

from t3hex.v1.clock_pb2 import Clock
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_clock.store import Store
from t3hex_runtime.errors import Outage, StartError
from t3hex_runtime.messaging.bus import Bus, redis_outages
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.postgres.migrations import migrate
from tests.faults.wires import wire_to
from tests.faults.world import primary_and_standby
from tests.support.cluster import start_redis
from tests.support.sql import execute
from tests.support.stacks import eventually, new_database

WRITE = "SELECT pg_current_xact_id()"


@pytest.fixture
async def held():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture(scope="module")
async def pair():
    async with AsyncExitStack() as held:
        folder = held.enter_context(tempfile.TemporaryDirectory(prefix="t3hex-pair-"))
        yield await primary_and_standby(held, Path(folder))


async def opened(held, url, connections=1):
    return held.enter_context(closing(await Database.open(url, connections, "test")))


def name_in(url):
    return urlsplit(url).path[1:]


def at_ports(url, *ports):
    parts = urlsplit(url)
    hosts = ",".join(f"{HOST}:{port}" for port in ports)
    return parts._replace(netloc=f"{parts.netloc.rpartition('@')[0]}@{hosts}").geturl()


async def works(attempt):
    with suppress(Outage), redis_outages():
        await attempt
        return True
    return False


async def test_of_several_hosts_the_one_that_takes_writes_is_used(pair, held):
    primary, standby = pair
    database = await opened(held, at_ports(primary.url, free_port(), standby.port, primary.port))
    assert await database.value("SELECT inet_server_port()") == primary.port


async def test_a_standby_alone_stops_the_start(pair, held):
    with pytest.raises(StartError, match="read-only"):
        await opened(held, pair[1].url)


async def test_a_host_that_never_answers_does_not_hide_the_next(pair, held):
    silent = held.enter_context(socket.create_server((HOST, 0)))
    database = await opened(held, at_ports(pair[0].url, silent.getsockname()[1], pair[0].port))
    await database.ping()


async def test_a_name_that_leads_to_the_standby_for_a_while_leaves_no_connection_there(pair, held):
    primary, standby = pair
    wire = await held.enter_async_context(wire_to(primary.port))
    database = await opened(held, wire.in_place_of(primary.url))
    wire.target_port = standby.port
    wire.cut()
    assert [await works(database.ping()) for _ in range(3)] == [False] * 3
    wire.target_port = primary.port
    await database.rows(WRITE)


@pytest.mark.parametrize("keeps_its_connection", [False, True])
async def test_a_connection_that_has_turned_read_only_is_replaced(servers, held, keeps_its_connection):
    database = await opened(held, url := await new_database(servers))
    database = database.held() if keeps_its_connection else database
    await execute(url, "CREATE TABLE notes ()")
    await database.rows("SET default_transaction_read_only = on")
    assert [await works(database.rows("INSERT INTO notes DEFAULT VALUES")) for _ in range(2)] == [False, True]


@pytest.mark.parametrize("change", ["ALTER DATABASE {} ALLOW_CONNECTIONS false", "DROP DATABASE {} (FORCE)"])
async def test_a_connection_that_is_refused_for_any_cause_is_an_outage(servers, held, change):
    database = await opened(held, url := await new_database(servers))
    await execute(servers.postgres_url, change.format(name_in(url)))
    assert not await works(database.rows("SELECT pg_terminate_backend(pg_backend_pid())"))
    assert [await works(each.ping()) for each in (database, database.held())] == [False, False]


async def test_the_error_that_citus_gives_for_a_dying_worker_is_an_outage(servers, held):
    database = await opened(held, await new_database(servers))
    statement = "DO $$ BEGIN RAISE internal_error USING MESSAGE = 'postmaster was shut down, exiting'; END $$"
    assert [await works(each.rows(statement)) for each in (database, database.held())] == [False, False]


async def test_replicas_start_together_whatever_the_default_isolation(servers, held):
    url = await new_database(servers)
    await execute(url, f"ALTER DATABASE {name_in(url)} SET default_transaction_isolation = 'repeatable read'")
    replicas = [await opened(held, url) for _ in range(3)]
    await asyncio.gather(*(migrate(database, "rating") for database in replicas))


async def test_a_database_that_is_not_in_utf_8_stops_the_start(servers, held):
    await execute(
        servers.postgres_url, "CREATE DATABASE plain ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0"
    )
    with pytest.raises(StartError, match="SQL_ASCII, and must be UTF8"):
        await opened(held, urlsplit(servers.postgres_url)._replace(path="/plain").geturl())


async def own_redis(held, folder, *options, host=HOST):
    port = free_port()
    node = await held.enter_async_context(Redis(host=host, port=port, protocol=2))
    await start_redis(held, folder, port, node.ping, "--port", port, *options)
    return node, port


@pytest.mark.parametrize("script", [False, True])
async def test_a_redis_that_has_been_demoted_is_left_for_the_new_primary(held, tmp_path, script):
    (old, old_port), (_, new_port) = await own_redis(held, tmp_path), await own_redis(held, tmp_path)
    wire = await held.enter_async_context(wire_to(old_port))
    bus = await held.enter_async_context(aclosing(Bus(f"redis://{HOST}:{wire.port}")))

    def write():
        return Store(bus).set([Clock(game_id="over")]) if script else bus.redis.set("key", 1)

    await write()
    wire.target_port = new_port
    await old.replicaof(HOST, new_port)
    assert [await works(write()) for _ in range(2)] == [False, True]


def has_ipv6():
    with suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


@pytest.mark.skipif(not has_ipv6(), reason="There is no IPv6 on loopback")
async def test_a_cluster_s_nodes_may_have_ipv6_addresses(held, tmp_path):
    options = "--bind ::1 --cluster-enabled yes --cluster-announce-ip ::1 --cluster-port"
    node, port = await own_redis(held, tmp_path, *options.split(), free_port(), host="::1")
    await node.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16_383)
    bus = await held.enter_async_context(aclosing(Bus(f"redis://[::1]:{port}", cluster=True)))
    await eventually(lambda: works(bus.ping()))
    async with bus.connection(bus.partitions[0]) as connection:
        await connection.send_command("PING")
        assert await connection.read_response() == b"PONG"
