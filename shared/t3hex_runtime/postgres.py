"""A pool of PostgreSQL connections in which nothing waits for ever."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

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
)


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self._pool = pool

    @staticmethod
    async def open(url: str, connections: int, application: str) -> "Database":
        try:
            pool = await asyncpg.create_pool(
                url,
                min_size=1,
                max_size=connections,
                timeout=_WAIT_SECONDS,
                command_timeout=_WAIT_SECONDS,
                reset=_leave_as_is,
                server_settings={
                    "application_name": application,
                    "idle_in_transaction_session_timeout": "10s",
                },
            )
        except (*_OUTAGES, asyncpg.PostgresError, ValueError) as error:
            raise StartError(
                f"Cannot use PostgreSQL at {without_password(url)}: {str(error) or 'it did not answer'}. "
                "Start it, or correct T3HEX_POSTGRES_URL."
            ) from None
        return Database(pool)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        try:
            async with self._pool.acquire(timeout=_WAIT_SECONDS) as connection:
                yield connection
        except _OUTAGES as error:
            raise Outage("its database", error) from error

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


async def _leave_as_is(_: object) -> None:
    """No connection keeps locks or settings past a transaction, so the pool need not reset it."""
