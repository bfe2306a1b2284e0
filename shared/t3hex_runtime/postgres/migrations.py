"""Brings a service's schema up to date from numbered `.sql` files: the runtime's, and the service's own."""

import asyncio
from importlib import resources

import asyncpg

from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres.database import Connection, Database
from t3hex_runtime.telemetry.logs import log

BREAKING = "-- Earlier releases cannot run after this."
"""The first line of a migration that does more than add. Without it, an earlier release still starts."""

_SECONDS = 3600
_HISTORY = """
CREATE TABLE IF NOT EXISTS migrations (
    name text PRIMARY KEY, breaking boolean NOT NULL, apply_time timestamptz NOT NULL DEFAULT now()
)
"""


async def migrate(database: Database, schema: str) -> None:
    """Applies the missing migrations in one transaction under one lock, so that replicas can start together."""
    scripts = _scripts("t3hex_runtime", "postgres/sql") | _scripts(f"t3hex_{schema}", "migrations")
    while True:
        try:
            async with database.transaction() as connection:
                return await apply(connection, schema, scripts)
        except asyncpg.LockNotAvailableError:
            log.warning("a migration is waiting for a table that is in use")
            await asyncio.sleep(1)
        except asyncpg.InsufficientPrivilegeError as error:
            message = f"The database role may not set up the {schema} schema: {error}. Grant it that."
            raise StartError(message) from None


async def apply(connection: Connection, schema: str, scripts: dict[str, str]) -> None:
    await connection.execute(
        "SELECT pg_advisory_xact_lock(hashtext($1))", f"t3hex {schema}", timeout=_SECONDS
    )
    # CREATE SCHEMA IF NOT EXISTS would need a right on the whole database even when it does nothing.
    if await connection.fetchval("SELECT to_regnamespace($1)", schema) is None:
        await connection.execute(f"CREATE SCHEMA {schema}")
    # Moves queue behind a migration that waits for a lock, so it times out quickly and is retried.
    await connection.execute(
        f"SET LOCAL search_path = {schema}; SET LOCAL lock_timeout = '500ms'; {_HISTORY}"
    )
    applied = {row["name"]: row["breaking"] for row in await connection.fetch("TABLE migrations")}
    if too_new := [name for name, breaking in applied.items() if breaking and name not in scripts]:
        raise StartError(f"The {schema} schema is from a newer t3hex (it has {max(too_new)}). Upgrade.")
    for name, script in scripts.items():
        if name not in applied:
            await connection.execute(script, timeout=_SECONDS)
            await connection.execute(
                "INSERT INTO migrations VALUES ($1, $2)", name, script.startswith(BREAKING)
            )


def _scripts(package: str, folder: str) -> dict[str, str]:
    """Scripts by name. Databases store these names, so they hold the package but not the folder."""
    files = [file for file in (resources.files(package) / folder).iterdir() if file.name.endswith(".sql")]
    return dict(sorted((f"{package}/{file.name}", file.read_text(encoding="utf-8")) for file in files))
