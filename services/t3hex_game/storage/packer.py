"""Packs the logs of games that ended a while ago, in the order of the ledger."""

import asyncio
import time
from itertools import takewhile

from t3hex_game.storage.store import Store
from t3hex_runtime.loops import forever
from t3hex_runtime.postgres.database import Database

_ENTRIES_AT_ONCE = 200
_LONGEST_PAUSE_SECONDS = 30
_NEXT = f"""
SELECT position, kind, subject, end_ms > date_part('epoch', now()) * 1000 - $2 AS recent
FROM game.ledger LEFT JOIN game.games ON kind = 'seal' AND game_id = subject
WHERE position >= $1 ORDER BY position LIMIT {_ENTRIES_AT_ONCE}
"""


class Packer:
    def __init__(self, database: Database, store: Store, after_seconds: float) -> None:
        self._database = database
        self._store = store
        self._after_seconds = after_seconds

    async def run(self) -> None:
        await forever(self._catch_up, pause=min(self._after_seconds, _LONGEST_PAUSE_SECONDS))

    async def _catch_up(self) -> None:
        began = time.monotonic()
        while await self._pack_some():
            await asyncio.sleep(time.monotonic() - began)  # A backlog leaves the database half of its time.
            began = time.monotonic()

    async def _pack_some(self) -> bool:
        """Returns whether more may be due. While a worker is down, packing waits for it."""
        async with self._database.transaction() as connection:
            position = await connection.fetchval("SELECT position FROM game.packing FOR UPDATE SKIP LOCKED")
            entries = await connection.fetch(_NEXT, position, self._after_seconds * 1000)
            due = list(takewhile(lambda entry: not entry["recent"], entries))
            game_ids = [entry["subject"] for entry in due if entry["kind"] == "seal"]
            if not due or self._store.shards.reachable(game_ids) != game_ids:
                return False
            await self._store.pack(game_ids)
            await connection.execute("UPDATE game.packing SET position = $1", due[-1]["position"] + 1)
        return len(due) == _ENTRIES_AT_ONCE
