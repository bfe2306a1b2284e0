"""All the logs at once: reading them out, taking them back in, and rebuilding the game lists from them."""

import asyncio
from collections.abc import Collection, Sequence

from t3hex.audit import audit_log
from t3hex.ids import checked_id
from t3hex.log.entries import NO_HASH, entries_in
from t3hex.log.game_log import GameLog, Step
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex.v1.events_pb2 import Seal
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex_game.store import Append, Store, columns, listing
from t3hex_runtime.postgres import Connection, Database

_EVENTS_PER_PAGE = 8_000

_IN_PAGE = "game_id > $1 AND game_id <= coalesce($2, chr(1114111))"
_LOGS = f"""
SELECT game_id, array_agg(event), array_agg(hash),
    array_agg((number, key_id, signature)) FILTER (WHERE key_id <> '' OR signature <> '')
FROM (SELECT * FROM game.events WHERE {_IN_PAGE} ORDER BY game_id, number) AS in_order
GROUP BY game_id ORDER BY game_id
"""
_PAGE_END = """
SELECT game_id FROM game.events WHERE game_id > $1 ORDER BY game_id, number OFFSET $2 LIMIT 1
"""
_UNLIST = f"DELETE FROM game.games WHERE {_IN_PAGE}"
_LIST = """
INSERT INTO game.games SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[])
ON CONFLICT DO NOTHING
"""


class Archive:
    def __init__(self, database: Database, store: Store, keys: Collection[PublicKey]) -> None:
        self._database = database
        self._store = store
        self._keys = keys

    async def logs_after(self, game_id: str) -> tuple[list[StoredLog], str]:
        """A page of logs, and the last game on it if there are more."""
        async with self._database.connection() as connection:
            last = await connection.fetchval(_PAGE_END, game_id, _EVENTS_PER_PAGE)
            return await _logs_between(connection, game_id, last), last or ""

    async def relist_after(self, game_id: str) -> tuple[int, list[str], str]:
        """Rebuilds a page of the lists. Returns its count of games, the damaged ones, and where to go on."""
        async with self._database.transaction() as connection:
            last = await connection.fetchval(_PAGE_END, game_id, _EVENTS_PER_PAGE)
            # The rows are locked before the logs are read, so a game that ends meanwhile updates its new row.
            await connection.execute(_UNLIST, game_id, last)
            listed, damaged = [], []
            for stored in await _logs_between(connection, game_id, last):
                log = GameLog(stored.game_id, entries_in(stored))
                if log.last_number == len(stored.events):
                    listed.append(listing(log.steps[-1]))
                else:
                    damaged.append(stored.game_id)
                await asyncio.sleep(0)  # Moves come first.
            await connection.execute(_LIST, *columns(listed, 5))
        return len(listed), damaged, last or ""

    async def restore(self, logs: Sequence[StoredLog]) -> int:
        steps = {log.game_id: self._audited(log) for log in logs}
        here = await self._store.tails(dict.fromkeys(steps, 0))
        for game_id, entries in here.items():
            offered = steps.pop(game_id).entries
            if tuple(entries[: len(offered)]) != offered:
                raise Refusal(
                    Reason.LOG_CONFLICT, f"This server already has a different log of game {game_id}."
                )
        return len(await self._store.append([Append(step, NO_HASH) for step in steps.values()]))

    def _audited(self, log: StoredLog) -> Step:
        """The whole log as one step, so that it lands whole, and only its end is published."""
        entries = entries_in(log)
        verdict = audit_log(checked_id(log.game_id, "game"), entries, self._keys)
        if verdict.state is None:
            raise Refusal(Reason.BAD_RECORD, f"Game {log.game_id} is {verdict}")
        return Step(log.game_id, 1, tuple(entries), verdict.state)


async def _logs_between(connection: Connection, after: str, last: str | None) -> list[StoredLog]:
    return [
        StoredLog(
            game_id=game_id,
            events=events,
            hashes=hashes,
            seals={
                number: Seal(key_id=key_id, signature=signature) for number, key_id, signature in seals or ()
            },
        )
        for game_id, events, hashes, seals in await connection.fetch(_LOGS, after, last)
    ]
