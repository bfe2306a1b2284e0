"""Distributes the game logs over Citus workers while games go on. Any step that is done already is skipped."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote

import asyncpg

from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres.database import SHOW_SHARDS
from t3hex_runtime.settings import servers_in

USUAL_PORT = 5432

_CONNECT_SECONDS = 10
_NEEDS = {
    "current_setting('is_superuser') = 'on'": "the role must be a superuser. Name one with --superuser",
    "NOT pg_is_in_recovery()": "it is a standby. Name its primary",
    "current_setting('citus.version', true) IS NOT NULL": "install Citus, and put it first in shared_preload_libraries",
    "current_setting('wal_level') = 'logical'": "set wal_level to logical, so that shards can move while games go on",
    "coalesce(current_setting('output_plugin_libraries', true), 'citus') ~ 'citus'": (
        "add citus to output_plugin_libraries, so that shards can move while games go on"
    ),
    "'off' NOT IN (current_setting('fsync'), current_setting('synchronous_commit'))": (
        "turn fsync and synchronous_commit on, or a crash could lose moves"
    ),
}
# The triggers keep the events append-only. Citus calls any trigger unsafe, since it runs on each shard.
_ALLOW_TRIGGERS = "citus.enable_unsafe_triggers = on"
_LOCK = "hashtext('t3hex'), hashtext('shard')"
_DATABASE = "SELECT FROM pg_database WHERE datname = $1"
_PASSWORD = """
INSERT INTO pg_dist_authinfo VALUES (0, $1, $2) ON CONFLICT (rolename, nodeid) DO UPDATE SET authinfo = $2
"""
_IS_DISTRIBUTED = "SELECT FROM pg_dist_partition WHERE logicalrelid = $1::text::regclass AND partmethod = 'h'"
_FUNCTIONS = """
SELECT oid::regprocedure::text FROM pg_proc WHERE pronamespace = 'game'::regnamespace AND proargnames[1] = ANY($1)
"""
_SHARDS = """
SELECT nodename, nodeport, count(shardid) FROM pg_dist_node
LEFT JOIN (pg_dist_placement JOIN pg_dist_shard USING (shardid)) AS shard
    ON shard.groupid = pg_dist_node.groupid AND logicalrelid = 'game.events'::regclass
WHERE pg_dist_node.groupid <> 0 AND noderole = 'primary' GROUP BY 1, 2 ORDER BY 1, 2
"""


class Node(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Cluster:
    """`url` is the `game` service's. Every node has a database of that name, and the same superuser."""

    def __init__(self, url: SplitResult, superuser: str, password: str, say: Callable[[str], None]) -> None:
        [first, *_] = servers_in(url)
        self.coordinator = Node(first.hostname or "", first.port or USUAL_PORT)
        self._url = url
        self._database = unquote(url.path.removeprefix("/") or url.username or "")
        self._superuser, self._password = superuser, password
        self._say = say

    async def spread_over(
        self, workers: Sequence[Node], coordinator_as: Node, shards: int
    ) -> dict[Node, int]:
        """Returns how many shards each worker then has. `coordinator_as` is where the workers reach the coordinator."""
        if {self.coordinator, coordinator_as} & set(workers):
            raise StartError(f"{self.coordinator} is the coordinator, and cannot be a worker too.")
        named: dict[datetime, Node] = {}
        for node in dict.fromkeys((self.coordinator, *workers)):
            if (first := named.setdefault(await self._start_if_suitable(node), node)) != node:
                raise StartError(f"{node} and {first} are the same server. Name each server once.")
        async with self._connected(self.coordinator, self._database) as database:
            if not await database.fetchval("SELECT to_regproc('game.shards')"):
                raise StartError(
                    f"The database {self._database} lacks this release's schema. Start `game` on it first."
                )
            if not await database.fetchval(f"SELECT pg_try_advisory_lock({_LOCK})"):
                self._say("Waiting for an earlier run to finish.")
                await database.execute(f"SELECT pg_advisory_lock({_LOCK})")
            is_cluster = await database.fetchval("SELECT to_regclass('pg_catalog.pg_dist_node')")
            members = (
                await database.fetch("SELECT nodename, nodeport FROM pg_dist_node") if is_cluster else []
            )
            for worker in set(workers).difference(map(tuple, members)):
                await self._require_no_logs(worker)
            await _set_for_good(database, SHOW_SHARDS)  # A pooler could lose a service's own setting.
            for node in (self.coordinator, *workers):
                await self._prepare(node)
            await self._add(database, workers, coordinator_as)
            # A worker has the service's role only once it has been added.
            for node in (self.coordinator, *workers):
                async with self._connected(node, self._database) as each:
                    await _keep_password(
                        each, unquote(self._url.username or ""), unquote(self._url.password or "")
                    )
            await self._distribute(database, shards)
            self._say("Balancing the shards.")
            await database.execute(
                "SELECT rebalance_table_shards('game.events', rebalance_strategy => 'by_shard_count')"
            )
            return {Node(host, port): count for host, port, count in await database.fetch(_SHARDS)}

    async def _start_if_suitable(self, node: Node) -> datetime:
        """Returns when the server started, which tells it from the others."""
        async with self._connected(
            node, self._database if node == self.coordinator else "postgres"
        ) as server:
            for test, remedy in _NEEDS.items():
                if not await server.fetchval(f"SELECT {test}"):
                    raise StartError(f"PostgreSQL at {node} cannot be used yet: {remedy}.")
            started: datetime = await server.fetchval("SELECT pg_postmaster_start_time()")
            return started

    async def _require_no_logs(self, node: Node) -> None:
        """Citus would drop a new worker's own table of events."""
        async with self._connected(node, "postgres") as server:
            if not await server.fetch(_DATABASE, self._database):
                return
        async with self._connected(node, self._database) as database:
            if await database.fetchval("SELECT to_regclass('game.events')"):
                raise StartError(
                    f"PostgreSQL at {node} already has game logs in its database {self._database}. "
                    "If it is a worker, name it as you did before. Otherwise use another server, or drop that database."
                )

    async def _prepare(self, node: Node) -> None:
        if node != self.coordinator:
            async with self._connected(node, "postgres") as server:
                if not await server.fetch(_DATABASE, self._database):
                    create = "SELECT format('CREATE DATABASE %I TEMPLATE template0 ENCODING UTF8', $1::text)"
                    await server.execute(await server.fetchval(create, self._database))
        async with self._connected(node, self._database) as database:
            await database.execute("CREATE EXTENSION IF NOT EXISTS citus")
            await _keep_password(database, self._superuser, self._password)

    async def _add(self, database: Any, workers: Sequence[Node], coordinator_as: Node) -> None:
        if not await database.fetch("SELECT FROM pg_dist_node WHERE groupid = 0"):
            await database.execute("SELECT citus_set_coordinator_host($1, $2)", *coordinator_as)
        for worker in workers:
            await database.execute("SELECT citus_add_node($1, $2)", *worker)
        await database.execute(
            "SELECT citus_set_node_property(nodename, nodeport, 'shouldhaveshards', false) "
            "FROM pg_dist_node WHERE groupid = 0 AND shouldhaveshards"
        )

    async def _distribute(self, database: Any, shards: int) -> None:
        await _set_for_good(database, _ALLOW_TRIGGERS)
        # These go first, since queries of the shards call them. So the logs can be read wherever a run is cut off.
        for [function] in await database.fetch(_FUNCTIONS, ["id", "number"]):
            await database.execute("SELECT create_distributed_function($1::text::regprocedure)", function)
        if not await database.fetch(_IS_DISTRIBUTED, "game.events"):
            self._say(f"Copying the logs into {shards} shards.")
            await database.execute(
                "SELECT create_distributed_table_concurrently("
                f"'game.events', 'game_id', colocate_with => 'none', shard_count => {shards})"
            )
        if not await database.fetch(_IS_DISTRIBUTED, "game.outbox"):
            await database.execute(
                "SELECT create_distributed_table('game.outbox', 'shard_key', colocate_with => 'game.events')"
            )
        for [function] in await database.fetch(_FUNCTIONS, ["shard_key"]):
            await database.execute(
                "SELECT create_distributed_function("
                "$1::text::regprocedure, 'shard_key', colocate_with => 'game.events')",
                function,
            )
            await database.execute(f"ALTER FUNCTION {function} COST 100")  # Open sessions then plan it again.

    @asynccontextmanager
    async def _connected(self, node: Node, database: str) -> AsyncIterator[Any]:
        try:
            connection = await asyncpg.connect(
                f"postgresql://?{self._url.query}",
                host=node.host,
                port=node.port,
                user=self._superuser,
                password=self._password,
                database=database,
                timeout=_CONNECT_SECONDS,
            )
            try:
                yield connection
            finally:
                connection.terminate()
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            cause = " ".join(str(error).split()) or "it did not answer"
            raise StartError(
                f"PostgreSQL at {node} failed: {cause.rstrip('.')}. Put that right, and run the command again."
            ) from None


async def _set_for_good(database: Any, setting: str) -> None:
    name = await database.fetchval("SELECT quote_ident(current_database())")
    await database.execute(f"ALTER DATABASE {name} SET {setting}")
    await database.execute(f"SET {setting}")


async def _keep_password(database: Any, role: str, password: str) -> None:
    """Nodes connect to each other as the role that made the query."""
    if password:
        escaped = password.replace("\\", "\\\\").replace("'", "\\'")
        await database.execute(_PASSWORD, role, f"password='{escaped}'")
