"""A pool of PostgreSQL connections, with a timeout on every operation."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import urlsplit

import asyncpg

from t3hex_runtime.errors import Outage, StartError
from t3hex_runtime.settings import without_password

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.Connection

_WAIT_SECONDS = 4
_OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TransactionRollbackError,
    asyncpg.InvalidTransactionStateError,
    asyncpg.PostgresSystemError,
    asyncpg.InternalServerError,  # Citus gives this code to some ways of losing a worker.
)
_NO_CONNECTION = (*_OUTAGES, asyncpg.PostgresError)
# Read committed lets a statement that follows a lock see what the lock's last holder wrote.
# These are not start-up parameters, because PgBouncer refuses a connection that has them.
SESSION_SETTINGS = (
    "default_transaction_isolation = 'read committed'",
    "idle_in_transaction_session_timeout = '10s'",
)
# Citus hides shards from the catalogue, which makes asyncpg's look-ups of array types take seconds.
SHOW_SHARDS = "citus.show_shards_for_app_name_prefixes = '*'"


_LAST_ERRORS: dict[
    type[Exception], float
] = {}  # When each kind was last seen, by any of the process's pools.


def seconds_since_disk_full() -> float:
    return time.monotonic() - _LAST_ERRORS.get(asyncpg.DiskFullError, -math.inf)


def columns(rows: Iterable[Sequence[object]], width: int) -> list[Sequence[object]]:
    return list(zip(*rows, strict=True)) or [()] * width


class _Hosts:
    """Connects to the writable host of a multi-host URL. asyncpg would spend its whole timeout on a silent one."""

    def __init__(self, url: str) -> None:
        netloc = urlsplit(url).netloc
        user, at, hosts = netloc.rpartition("@")
        self._urls = [url.replace(netloc, user + at + host, 1) for host in hosts.split(",")]
        self._for_pooler: dict[str, Any] = {}

    async def connect(self, *_: object, **options: Any) -> Any:
        *first, last = self._urls
        for url in first:
            with suppress(*_NO_CONNECTION):
                return await self._connect_to(url, options)
        return await self._connect_to(last, options)

    async def _connect_to(self, url: str, options: dict[str, Any]) -> Any:
        options = {
            **options,
            "timeout": _WAIT_SECONDS / len(self._urls),
            "target_session_attrs": "read-write",
        }
        connection = await asyncpg.connect(url, **options, **self._for_pooler)
        if not self._for_pooler and await _is_pooled(connection):
            connection.terminate()  # A pooler may send each transaction to another server connection.
            self._for_pooler = {"statement_cache_size": 0}
            return await self._connect_to(url, options)
        self._urls.sort(key=lambda each: each != url)
        return connection


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self._pool = pool
        self._waiting_since: dict[object, float] = {}

    @staticmethod
    async def open(url: str, connections: int, application: str) -> "Database":
        try:
            pool = await asyncpg.create_pool(
                url,
                min_size=1,
                max_size=connections,
                command_timeout=_WAIT_SECONDS,
                connect=_Hosts(url).connect,
                init=_set_up,
                reset=_leave_as_is,
                server_settings={"application_name": application},
            )
        except asyncpg.TargetServerAttributeNotMatched:
            raise StartError(
                f"PostgreSQL at {without_password(url)} is read-only. Name the primary in T3HEX_POSTGRES_URL."
            ) from None
        except (*_NO_CONNECTION, ValueError) as error:
            raise StartError(
                f"Cannot use PostgreSQL at {without_password(url)}: {str(error) or 'it did not answer'}. "
                "Start it, or correct T3HEX_POSTGRES_URL."
            ) from None
        return Database(pool)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        try:
            connection = await self._acquire()
            try:
                yield connection
            finally:
                await self._pool.release(connection)
        except _OUTAGES as error:
            raise await self._outage(error) from error

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    async def rows(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def row(self, query: str, *arguments: object) -> asyncpg.Record | None:
        return next(iter(await self.rows(query, *arguments)), None)

    async def value(self, query: str, *arguments: object) -> Any:
        row = await self.row(query, *arguments)
        return None if row is None else row[0]

    async def ping(self) -> None:
        await self.rows("SELECT")

    def close(self) -> None:
        self._pool.terminate()

    def held(self) -> "Database":
        """Returns a view that keeps one connection checked out, since acquiring it costs as much as a query."""
        return _Held(self._pool)

    def queue_seconds(self) -> float:
        """How long the first in the queue for a connection has waited, while all of them are in use."""
        if self._pool.get_size() < self._pool.get_max_size() or not self._waiting_since:
            return 0
        return time.monotonic() - next(iter(self._waiting_since.values()))

    async def _acquire(self) -> Connection:
        self._waiting_since[waiter := object()] = time.monotonic()
        try:
            return await self._pool.acquire(timeout=_WAIT_SECONDS)
        except asyncpg.PostgresError as error:
            raise await self._outage(error) from error
        finally:
            del self._waiting_since[waiter]

    async def _outage(self, error: Exception) -> Outage:
        _LAST_ERRORS[type(error)] = time.monotonic()
        if isinstance(error, asyncpg.ReadOnlySQLTransactionError):  # Another host may be the primary now.
            await self._pool.expire_connections()
        return Outage("its database", error)


class _Held(Database):
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        super().__init__(pool)
        self._connection: Connection | None = None
        self._turn = asyncio.Lock()

    async def rows(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        try:
            async with self._turn:
                connection = self._connection or await self._acquire()
                self._connection = None
                try:
                    rows = await connection.fetch(query, *arguments)
                except BaseException:
                    await self._pool.release(connection)  # The pool resets or replaces it.
                    raise
                self._connection = connection
                return rows
        except _OUTAGES as error:
            raise await self._outage(error) from error


async def _is_pooled(connection: Any) -> bool:
    """A pooler gives a process id of its own. With no arguments, the query leaves no prepared statement behind."""
    try:
        status = await connection.execute(f"SELECT WHERE pg_backend_pid() = {connection.get_server_pid()}")
    except BaseException:
        connection.terminate()
        raise
    return bool(status != "SELECT 1")


async def _set_up(connection: Any) -> None:
    if (encoding := connection.get_settings().server_encoding) != "UTF8":
        raise StartError(
            f"The database's encoding is {encoding}, and must be UTF8. Create it again with that."
        )
    await connection.execute("; ".join(f"SET {setting}" for setting in (*SESSION_SETTINGS, SHOW_SHARDS)))


async def _leave_as_is(_: object) -> None:
    """Skips the pool's reset of a connection, since no lock or setting outlives its transaction."""
