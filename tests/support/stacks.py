"""The whole platform for a test, and ways to reach into it."""

import asyncio
import json
import os
import signal
import tempfile
from contextlib import aclosing, asynccontextmanager, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg

from t3hex.client import Operator
from t3hex.client.rpc.transport import open_channel
from t3hex_cli.launcher.stack import Stack
from t3hex_clock.store import DEADLINES
from t3hex_runtime.messaging.bus import Bus
from t3hex_runtime.rpc.peers import is_serving
from t3hex_runtime.rpc.server import EVERYTHING
from tests.support.citus import distribute, until_every_replica_has_its_lanes
from tests.support.forking import forked_if_possible
from tests.support.sql import execute

PLANTED = Path(__file__).parents[1] / "faults" / "planted"

_names = count(1)
_NOW_MS = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"
# Filtered in Redis: after a load test, a stream is too long to fetch within the socket's timeout.
_ENTRIES_HOLDING = """
local found = {}
for _, entry in ipairs(redis.call('XRANGE', KEYS[1], '-', '+')) do
    local id, batch = entry[1], entry[2][2]
    if string.find(batch, ARGV[1], 1, true) then found[#found + 1] = {id, batch} end
end
return found
"""


class Platform(Stack):
    """Two replicas of each service by default, on a database of its own."""

    postgres_url: str
    bus: Bus
    full = forks = False

    async def _compile_zen(self):
        """The test run has done it once, for every stack."""

    def _replicas_of(self, service):
        """Only a few tests need a second `tournament`."""
        if not self.full:
            del self._grpc["tournament"][1:]
        replicas = super()._replicas_of(service)
        for replica in replicas if self.forks else []:
            replica.new_process = partial(forked_if_possible, replica.log)
        return replicas

    async def sql(self, query, *arguments):
        connection = await asyncpg.connect(self.postgres_url)
        try:
            return await connection.fetch(query, *arguments)
        finally:
            await connection.close()

    async def now(self):
        """The games' time, in milliseconds."""
        return (await self.sql(f"SELECT {_NOW_MS}"))[0][0]

    async def ignore_outages(self):
        """Dates the last heartbeat a day ahead, so that a pause of the machine adds no credit to any log."""
        await self.sql(f"UPDATE game.pulse SET last_ms = {_NOW_MS} + 86400000")

    @asynccontextmanager
    async def crediting_outages(self):
        """For a deliberate outage on a stack that otherwise ignores them."""
        await self.sql(f"UPDATE game.pulse SET last_ms = {_NOW_MS}")
        try:
            yield
        finally:
            await self.ignore_outages()

    async def tamper(self, statement):
        """Changes the events as only the database's superuser could."""
        await execute(
            self.postgres_url,
            "BEGIN",
            "ALTER TABLE game.events DISABLE TRIGGER append_only",
            *statement.split(";"),  # Citus takes one at a time.
            "ALTER TABLE game.events ENABLE ALWAYS TRIGGER append_only",
            "COMMIT",
        )

    @asynccontextmanager
    async def locking(self, table):
        """Locks a table against writers, and with no mode given readers too. Yields the holder's connection."""
        connection = await asyncpg.connect(self.postgres_url)
        try:
            await connection.execute(f"BEGIN; LOCK TABLE {table}")
            yield connection
        finally:
            await connection.close()

    @asynccontextmanager
    async def full_disk(self):
        """Rows can still be updated, but no event or outage can be added."""
        tables = "game.events", "game.outages"
        await execute(
            self.postgres_url,
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
            *(
                f"CREATE TRIGGER no_room BEFORE INSERT ON {name} FOR EACH ROW EXECUTE FUNCTION no_room()"
                for name in tables
            ),
        )
        try:
            yield
        finally:
            drops = (f"DROP TRIGGER no_room ON {name}" for name in tables)
            await execute(self.postgres_url, *drops, "DROP FUNCTION no_room")

    def key(self, name, game_id=None):
        return (self.bus.partition_of(game_id) if game_id else self.bus.partitions[0]).key(name)

    async def stream_entries(self, game_id, stream):
        """The id and the bytes of each of a game's entries in a stream."""
        return await self.bus.redis.eval(_ENTRIES_HOLDING, 1, self.key(stream, game_id), game_id)

    async def deadline_held(self, game_id):
        return await self.bus.redis.zscore(self.key(DEADLINES, game_id), game_id)

    async def empty_redis(self):
        async for key in self.bus.redis.scan_iter(f"{self.bus.partitions[0].prefix}:*", 1000):
            await self.bus.redis.delete(key)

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
            # After a quick restart, a gateway's health could still date from before the kill.
            if any(
                all(replica.pid is None for replica in self.replicas[name])
                for name in {*services} - {"gateway"}
            ):
                await self._until_gateways_report(serving=False)
            await asyncio.gather(*(replica.start_serving() for replica in replicas))
            await self.settle()

    @asynccontextmanager
    async def planted(self, fault, *services):
        """Restarts the first replica of each service with a fault from tests/faults/planted."""
        replicas = [self.replicas[name][0] for name in services]
        try:
            async with self.without(*services, only=0):
                for replica in replicas:
                    replica.env.update(PYTHONPATH=str(PLANTED), PLANTED_FAULT=fault)
            yield
        finally:
            async with self.without(*services, only=0):
                for replica in replicas:
                    del replica.env["PLANTED_FAULT"], replica.env["PYTHONPATH"]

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
        await self._until_gateways_report(serving=True)

    async def _until_gateways_report(self, *, serving):
        for address in self.addresses("gateway"):
            async with open_channel(address) as channel:

                async def agrees(channel=channel):
                    return await is_serving(channel, EVERYTHING) == serving

                await eventually(agrees)

    async def until_every_game_replica_is_a_home(self):
        """As the first gateway sees it."""

        async def reached():
            async with self.operator() as operator:
                replicas = await operator.status()
            found = [each.measures.get("game_replicas") for each in replicas if each.service == "gateway"]
            return found == [len(self.replicas["game"])]

        await eventually(reached)

    def log_text(self):
        return "".join(replica.log.read_text() for replicas in self.replicas.values() for replica in replicas)

    def faults_logged(self):
        """Tracebacks, and any line that did not come through the logger."""
        lines = self.log_text().splitlines()
        return [line for line in lines if not line.startswith("{") or "exception" in json.loads(line)]


async def new_database(servers):
    name = f"t3hex_{next(_names)}"
    await execute(servers.postgres_url, f"CREATE DATABASE {name}")
    return urlsplit(servers.postgres_url)._replace(path=f"/{name}").geturl()


@asynccontextmanager
async def _dropped_from(nodes, postgres_url):
    """On Citus, each database keeps a process and some connections on every node."""
    yield
    for node in nodes:
        await execute(node.url, f"DROP DATABASE IF EXISTS {urlsplit(postgres_url).path[1:]} WITH (FORCE)")


@asynccontextmanager
async def platform(
    servers, *, replicas=2, full=False, folder=None, env=None, expect_faults=False, public=None, **settings
):
    """Settings are given without their prefix. No service may log a traceback while it runs.

    A setting of None is left unset, so that the stack starts a server of its own. Unless it is `full`, the stack
    has only one `tournament`.
    """
    own_database = await new_database(servers)
    settings = {
        "postgres_url": own_database,
        "postgres_connections": 4,
        "redis_url": servers.redis_url,
        "redis_cluster": servers.redis_cluster and "redis_url" not in settings,
        "redis_prefix": f"test{next(_names)}",
        "redis_partitions": 3 if servers.redis_cluster else 1,
        "zen_seconds": 0.05,
        "calls_per_second": 100_000,
        "guests_per_minute": 100_000,
        "guests_per_hour": 1_000_000,
        "new_games_per_hour": 1_000_000,
        "tournaments_per_address": 1_000_000,
        "entries_per_address": 1_000_000,
        "no_show_seconds": 0,
        "pack_seconds": 10**9,  # Tests store games that ended long ago, and then change their rows.
        **settings,
    }
    env = (env or {}) | {
        f"T3HEX_{name.upper()}": "" if value is None else str(value) for name, value in settings.items()
    }
    with tempfile.TemporaryDirectory(prefix="t3hex-stack-") as scratch:
        folder = folder or Path(scratch)
        stack = Platform(folder, public=public, replicas=replicas, settings=env, say=print)
        stack.full, stack.forks = full, servers.forks
        async with _dropped_from(servers.citus, own_database), stack:
            stack.postgres_url = settings["postgres_url"] or stack.postgres.url
            if servers.citus and stack.postgres_url == own_database:
                direct = urlsplit(servers.citus[0].url)._replace(path=urlsplit(own_database).path).geturl()
                await distribute(direct, servers.citus[1:3])
                if "public_url" not in settings:  # Shards keep their old lane during an outage.
                    await until_every_replica_has_its_lanes(stack)
            layout = {name: settings[f"redis_{name}"] for name in ("cluster", "prefix", "partitions")}
            async with aclosing(Bus(settings["redis_url"] or stack.redis.url, **layout)) as stack.bus:
                yield stack
        assert expect_faults or not (faults := stack.faults_logged()), faults


@asynccontextmanager
async def steady_platform(servers, **settings):
    """A platform on which a slow machine changes no game: no test reaches its move limit, and no pause is credited."""
    async with platform(servers, **{"move_seconds": 600, **settings}) as stack:
        await stack.ignore_outages()
        yield stack


async def eventually(condition, seconds=60):
    """The first true value that the condition gives."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := (await value if asyncio.iscoroutine(value) else value):
                return value
            await asyncio.sleep(0.02)
