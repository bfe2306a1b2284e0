"""SQL that a test runs directly on the services' database."""

import asyncpg

from t3hex_game.storage.shards import ShardMap, Shards
from t3hex_game.storage.store import Store


async def execute(url, *scripts):
    """Runs the statements in order, on one connection."""
    connection = await asyncpg.connect(url)
    try:
        for script in scripts:
            await connection.execute(script)
    finally:
        await connection.close()


async def store_on(database):
    shards = Shards()
    shards.map = ShardMap(await ShardMap.read(database))
    return Store(database, shards)
