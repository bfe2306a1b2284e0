"""Enters queued games, new keys and restores in the ledger, one transaction at a time across all replicas.

Nothing is signed here. A checkpoint is signed only from a head that has been committed, so a crash leaves none behind.
"""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from asyncpg import Record
from google.protobuf.message import DecodeError

from t3hex.exports.voids import void_hash
from t3hex.ledger.entries import KEY, RESTORE, SEAL, START, VOID, LedgerEntry
from t3hex.ledger.tree import Frontier
from t3hex.log.entries import Entry
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex.times import instant
from t3hex.v1.events_pb2 import Event
from t3hex_game.storage.notes import read_ruling
from t3hex_game.storage.store import Store
from t3hex_runtime.loops import forever
from t3hex_runtime.postgres.database import Connection, Database, columns
from t3hex_runtime.telemetry.logs import log
from t3hex_runtime.telemetry.metrics import Measure

KeysByUse = Callable[[], Mapping[str, Sequence[PublicKey]]]

_ROUND_SECONDS = 1.5
_GAMES_AT_ONCE = 256

RESTORED = "(xmin <> writer OR timeline <> game.timeline())"
_RESTARTED = "server_start <> pg_postmaster_start_time()"
_ANY_WORK = f"SELECT {RESTORED} OR {_RESTARTED} OR EXISTS (TABLE game.ledger_queue) FROM game.ledger_head"
_LOCK = f"""
SELECT size, frontier, {RESTORED}, CASE WHEN {_RESTARTED} THEN size ELSE size_at_start END
FROM game.ledger_head FOR UPDATE
"""
_TAKE = f"""
WITH taken AS (
    DELETE FROM game.ledger_queue
    WHERE id = ANY(array(SELECT id FROM game.ledger_queue ORDER BY id LIMIT {_GAMES_AT_ONCE})) RETURNING *
)
SELECT game_id, queued, array(SELECT kind FROM game.ledger WHERE subject = game_id AND kind <> 'restore') AS entered,
    (SELECT ruling FROM game.voids WHERE game_id = games.game_id)
FROM (
    SELECT game_id, min(id), count(id)
    FROM (SELECT game_id, id FROM taken UNION ALL SELECT unnest($1::text[]), NULL) AS wanted GROUP BY game_id
) AS games (game_id, id, queued)
ORDER BY id
"""
_PUT_BACK = "INSERT INTO game.ledger_queue (game_id) SELECT unnest($1::text[])"
_KEYS_ENTERED = f"SELECT subject FROM game.ledger WHERE kind = '{KEY}' AND subject = ANY($1)"
_APPEND = """
WITH entries AS (
        INSERT INTO game.ledger SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[], $4::bytea[]) RETURNING *
    ),
    results AS (
        INSERT INTO game.site_results SELECT site, position, kind, game_id
        FROM entries JOIN game.site_games ON game_id = subject WHERE kind IN ('seal', 'void')
    ),
    hashes AS (INSERT INTO game.ledger_hashes SELECT * FROM unnest($5::integer[], $6::bigint[], $7::bytea[]))
UPDATE game.ledger_head
SET size = $8, frontier = $9, size_at_start = $10, writer = DEFAULT, timeline = DEFAULT, server_start = DEFAULT
"""
_FOUND_RESTORED = "The database was restored, or failed over to a standby."
_WAITING = Measure(
    "ledger_backlog",
    "Starts and ends of games that wait for the ledger.",
    10_000,
    "The ledger is {:,.0f} games behind.",
)


class Sequencer:
    def __init__(self, database: Database, store: Store, keys: KeysByUse, now: Callable[[], int]) -> None:
        self._database = database
        self._store = store
        self._keys = keys
        self._now = now
        self._keys_entered: set[str] = set()
        self._one_at_a_time = asyncio.Lock()

    async def run(self) -> None:
        await forever(self._catch_up, pause=_ROUND_SECONDS)

    async def enter_waiting(self) -> bool:
        """Enters one batch. Returns whether more may be waiting."""
        async with self._one_at_a_time:
            if self._new_keys() or await self._database.value(_ANY_WORK):
                return (await self._append())[0]
            return False

    async def enter(self, game_id: str) -> None:
        """Enters one batch and this game, which may be far back in the queue, or not yet in it."""
        async with self._one_at_a_time:
            await self._append(also=[game_id])

    async def declare_restore(self, reason: str, kept: int | None) -> int:
        return (await self._append(reason, kept))[1]

    async def measure(self) -> dict[Measure, float]:
        return {_WAITING: await self._database.value("SELECT count(*) FROM game.ledger_queue")}

    async def _catch_up(self) -> None:
        while await self.enter_waiting():
            pass

    async def _append(
        self, restore_reason: str = "", kept: int | None = None, also: Sequence[str] = ()
    ) -> tuple[bool, int]:
        async with self._database.transaction() as connection:
            [(size, packed, restored, size_at_start)] = await connection.fetch(_LOCK)
            if (kept := size_at_start if kept is None else kept) > size or kept < 0:
                raise Refusal(
                    Reason.BAD_REQUEST, f"The ledger has {size:,} entries, so it cannot have kept {kept:,}."
                )
            entries = []
            if restored and size:
                log.warning("the ledger declares a restore", kept=size)
                entries.append(LedgerEntry(RESTORE, str(size), self._now(), _FOUND_RESTORED))
            if restore_reason:
                entries.append(LedgerEntry(RESTORE, str(kept), self._now(), restore_reason))
            keys = self._new_keys(all_again=restored or size == size_at_start)
            entries += await self._key_entries(connection, keys)
            games = await connection.fetch(_TAKE, also)
            entries += (read := await self._game_entries(connection, games))
            frontier, rows, hashes = Frontier(size, packed), [], []
            for entry in entries:
                rows.append((frontier.size, entry.kind, entry.subject, data := bytes(entry)))
                hashes += frontier.append(data)
            head = frontier.size, frontier.packed, size_at_start
            await connection.execute(_APPEND, *columns(rows, 4), *columns(hashes, 3), *head)
        self._keys_entered |= keys.keys()
        was_full = sum(game["queued"] for game in games) == _GAMES_AT_ONCE
        is_held_up = not read and self._store.shards.any_down()
        return was_full and not is_held_up, kept

    async def _game_entries(self, connection: Connection, games: Sequence[Record]) -> list[LedgerEntry]:
        """The games of a worker that is down go to the back of the queue."""
        game_ids = {game["game_id"] for game in games}
        readable = self._store.shards.reachable(game_ids)
        if waiting := game_ids.difference(readable):
            await connection.execute(_PUT_BACK, list(waiting))
        ends = await self._store.ends(readable)
        return [
            entry
            for game in games
            if game["game_id"] not in waiting
            for entry in _entries_of(game, ends.get(game["game_id"]))
            if entry.kind not in game["entered"]
        ]

    def _new_keys(self, *, all_again: bool = False) -> dict[str, str]:
        """The use of each key that is not known to be entered. After a restore, none is."""
        uses = {key.raw.hex(): use for use, keys in self._keys().items() for key in keys}
        return {key: use for key, use in uses.items() if all_again or key not in self._keys_entered}

    async def _key_entries(self, connection: Connection, keys: Mapping[str, str]) -> list[LedgerEntry]:
        entered = {row[0] for row in await connection.fetch(_KEYS_ENTERED, list(keys))} if keys else set()
        return [LedgerEntry(KEY, key, self._now(), use) for key, use in keys.items() if key not in entered]


def _entries_of(game: Record, ends: tuple[Entry, Entry] | None) -> Iterator[LedgerEntry]:
    """They record what is stored, sound or not."""
    game_id = game["game_id"]
    if ends is not None:
        first, last = ends
        yield LedgerEntry(START, game_id, _time_of(first.event), first.hash.hex())
        if last.key_id:
            yield LedgerEntry(SEAL, game_id, _time_of(last.event), last.hash.hex())
    if game["ruling"] is not None:
        ruling = read_ruling(game["ruling"])
        yield LedgerEntry(VOID, game_id, instant(ruling.time), void_hash(ruling).hex())


def _time_of(event: bytes) -> int:
    with suppress(DecodeError):
        return instant(Event.FromString(event).time)
    return 0
