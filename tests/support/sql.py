"""SQL that a test runs directly on the services' database."""

import asyncpg


async def execute(url, *scripts):
    """Runs the statements in order, on one connection."""
    connection = await asyncpg.connect(url)
    try:
        for script in scripts:
            await connection.execute(script)
    finally:
        await connection.close()
