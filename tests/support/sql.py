"""SQL that a test runs behind the services' backs."""

import asyncpg


async def execute(url, *scripts):
    """In order, on one connection."""
    connection = await asyncpg.connect(url)
    try:
        for script in scripts:
            await connection.execute(script)
    finally:
        await connection.close()
