"""Brings a service's schema up to date from the numbered `.sql` files in its `migrations` folder."""

from importlib import resources

import asyncpg

from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres import Database

_SECONDS = 3600


async def migrate(database: Database, schema: str) -> None:
    """One transaction under one lock, so that replicas can start together."""
    folder = resources.files(f"t3hex_{schema}") / "migrations"
    scripts = sorted(
        (file for file in folder.iterdir() if file.name.endswith(".sql")), key=lambda file: file.name
    )
    try:
        async with database.transaction() as connection:
            await connection.execute(
                "SELECT pg_advisory_xact_lock(hashtext($1))", f"t3hex {schema}", timeout=_SECONDS
            )
            # CREATE SCHEMA IF NOT EXISTS would need a right on the whole database even when it does nothing.
            if await connection.fetchval("SELECT to_regnamespace($1)", schema) is None:
                await connection.execute(f"CREATE SCHEMA {schema}")
            await connection.execute(
                f"CREATE TABLE IF NOT EXISTS {schema}.migrations"
                " (name text PRIMARY KEY, apply_time timestamptz NOT NULL DEFAULT now())"
            )
            applied = {row["name"] for row in await connection.fetch(f"SELECT name FROM {schema}.migrations")}
            if unknown := applied - {script.name for script in scripts}:
                raise StartError(
                    f"The {schema} schema is from a newer t3hex (it has {max(unknown)}). Upgrade."
                )
            for script in scripts:
                if script.name not in applied:
                    await connection.execute(script.read_text(), timeout=_SECONDS)
                    await connection.execute(f"INSERT INTO {schema}.migrations VALUES ($1)", script.name)
    except asyncpg.InsufficientPrivilegeError as error:
        raise StartError(
            f"The database role may not set up the {schema} schema: {error}. Grant it that."
        ) from None
