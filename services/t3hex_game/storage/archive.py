"""Bulk work on stored logs: export, restore and rebuilding the game lists. A log is audited before it is trusted."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from t3hex.audit import audit_log
from t3hex.ids import is_id
from t3hex.log import codec
from t3hex.log.decider import decide
from t3hex.log.entries import NO_HASH, Entry, chained, entries_in, void_of
from t3hex.log.events import Ended, EndReason, Outcome
from t3hex.log.game_log import GameLog, Step
from t3hex.log.seals import LOG_SEAL
from t3hex.refusals import Reason, Refusal
from t3hex.v1.events_pb2 import Seal, VoidRuling
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex_game.commands.heartbeat import Heartbeat, credit_for
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.notes import Notes, read_ruling
from t3hex_game.storage.store import Append, Store, listing
from t3hex_runtime.errors import Outage
from t3hex_runtime.postgres.database import Connection, Database, columns

_EVENTS_PER_PAGE = 8_000

_PAGE_END = "SELECT game_id FROM game.events WHERE game_id > $1 ORDER BY game_id, number OFFSET $2 LIMIT 1"
_IN_PAGE = "game_id > $1 AND game_id <= coalesce($2, chr(1114111))"
_LOGS = """
SELECT game_id, array_agg(event), array_agg(hash),
    array_agg((number, key_id, signature)) FILTER (WHERE key_id <> '' OR signature <> ''),
    (SELECT ruling FROM game.voids WHERE game_id = in_order.game_id)
FROM (SELECT * FROM game.events WHERE {} ORDER BY game_id, number) AS in_order
GROUP BY game_id ORDER BY game_id
"""
_LISTED = f"SELECT game_id, end_ms IS NOT NULL FROM game.games WHERE {_IN_PAGE}"
_UNLIST = f"""
DELETE FROM game.games WHERE {_IN_PAGE} RETURNING game_id, top_bottom_id, left_right_id, start_ms, end_ms, rated
"""
_LIST = """
INSERT INTO game.games
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::boolean[])
ON CONFLICT DO NOTHING
"""
_QUEUE_IF_NOT_ENTERED = """
INSERT INTO game.ledger_queue (game_id) SELECT game_id FROM game.games WHERE game_id = ANY($1) AND NOT EXISTS (
    SELECT FROM game.ledger WHERE subject = game_id AND kind IN ('start', 'seal') AND (kind = 'seal' OR end_ms IS NULL)
)
"""
_LIST_AS_ENDED = "UPDATE game.games SET end_ms = $2 WHERE game_id = $1 AND end_ms IS NULL RETURNING true"
_LAST_EVENT = "SELECT number, hash FROM game.events WHERE game_id = $1 ORDER BY number DESC LIMIT 1"
_ADD_EVENT = "INSERT INTO game.events VALUES ($1, $2, $3, $4, $5, $6)"


class LogPage(NamedTuple):
    """A page of logs. `over` says, for each game in its range, whether the game lists show it as ended."""

    logs: list[StoredLog]
    over: dict[str, bool]
    last_id: str


class Archive:
    def __init__(
        self, database: Database, store: Store, heartbeat: Heartbeat, seals: SealKeys, dice: DiceSecrets
    ) -> None:
        self._database = database
        self._store = store
        self._notes = Notes(database)
        self._heartbeat = heartbeat
        self._seals = seals
        self._dice = dice

    async def logs_after(self, game_id: str) -> LogPage:
        async with (
            self._database.connection() as connection,
            connection.transaction(isolation="repeatable_read"),
        ):
            last = await connection.fetchval(_PAGE_END, game_id, _EVENTS_PER_PAGE)
            over = {row[0]: row[1] for row in await connection.fetch(_LISTED, game_id, last)}
            return LogPage(await stored_logs(connection, _IN_PAGE, game_id, last), over, last or "")

    async def relist_after(self, game_id: str) -> tuple[int, list[str], str]:
        """Rebuilds a page of the lists. Returns its count of games, the damaged ones, and where to go on."""
        async with self._database.transaction() as connection:
            last = await connection.fetchval(_PAGE_END, game_id, _EVENTS_PER_PAGE)
            # The rows are locked before the logs are read, so a game that ends meanwhile updates its new row.
            before = {row[0]: row for row in await connection.fetch(_UNLIST, game_id, last)}
            listed, damaged = [], []
            for stored in await stored_logs(connection, _IN_PAGE, game_id, last):
                state = audit_log(stored.game_id, entries_in(stored), self._seals.public).state
                was_over = stored.game_id in before and before[stored.game_id]["end_ms"] is not None
                # If a log has lost its last events, listing it as live would let the clock seal a new result.
                if state is None or (was_over and state.outcome is None):
                    damaged.append(stored.game_id)
                else:
                    listed.append(listing(stored.game_id, state))
                await asyncio.sleep(0)
            kept = [tuple(before[game_id]) for game_id in damaged if game_id in before]
            await connection.execute(_LIST, *columns(listed + kept, 6))
            await connection.execute(_QUEUE_IF_NOT_ENTERED, [row[0] for row in listed])
        return len(listed), damaged, last or ""

    async def abort_damaged(self, game_id: str) -> bool:
        """Ends a game in play whose log cannot be replayed. The rows stay as they are, so an audit still shows why."""
        entries = (await self._store.tails({game_id: 0}))[game_id]
        if audit_log(game_id, entries, self._seals.public).state is not None:
            return False
        end, key = (
            Ended(self._heartbeat.now(), Outcome(None, EndReason.OPERATOR, None), b""),
            self._seals.current,
        )
        async with self._database.transaction() as connection:
            if not await connection.fetchval(_LIST_AS_ENDED, game_id, end.time):
                return False
            number, previous_hash = await connection.fetchrow(_LAST_EVENT, game_id) or (0, NO_HASH)
            event = codec.encode(game_id, number + 1, end).SerializeToString()
            head = chained(previous_hash, event)
            await connection.execute(
                _ADD_EVENT, game_id, number + 1, event, head, key.public.key_id, key.sign(LOG_SEAL + head)
            )
            await connection.execute(_QUEUE_IF_NOT_ENTERED, [game_id])
        return True

    async def restore(self, logs: Sequence[StoredLog]) -> tuple[int, dict[str, str]]:
        """Stores logs. Returns how many games were stored or extended, and the reason for each refused one."""
        offered = {log.game_id: log for log in logs}
        here = await self._store.tails({game_id: 0 for game_id in offered if is_id(game_id)})
        appends, voids, skipped = [], [], {}
        for game_id, log in offered.items():
            try:
                appends += self._missing_part(game_id, entries_in(log), void := void_of(log), here[game_id])
                voids += [void] if void else []
            except Refusal as refusal:
                skipped[game_id] = refusal.message
        stored = await self._store.append(appends)
        lost_races = {append.step.game_id for append in appends} - stored
        for void in voids:
            if void.game_id not in lost_races and await self._notes.add_void(void):
                stored.add(void.game_id)
        return len(stored), skipped

    def _missing_part(
        self, game_id: str, entries: list[Entry], void: VoidRuling | None, here: list[Entry]
    ) -> list[Append]:
        """Returns the entries that this server lacks as one step, so they commit together and publish only once."""
        verdict = audit_log(game_id, entries, self._seals.public, void=void)
        if (state := verdict.state) is None:
            raise Refusal(Reason.BAD_RECORD, f"Its log is {verdict}")
        if any(ours != theirs for ours, theirs in zip(here, entries, strict=False)):
            raise Refusal(Reason.BAD_RECORD, "This server has a different log of it.")
        if len(here) >= len(entries):
            return []
        if state.outcome is None:
            try:
                self._dice.secret_for(state.terms.dice_commitment, game_id)
            except Outage:
                raise Refusal(
                    Reason.BAD_RECORD, "It is in play, and this server lacks the key to its dice."
                ) from None
            now = self._heartbeat.now()
            if credit := decide(state, credit_for(state.time, now), now):
                step = GameLog(game_id, entries).draft(credit, self._seals.current)
                entries, state = [*entries, *step.entries], step.state
        missing = Step(game_id, len(here) + 1, tuple(entries[len(here) :]), state)
        return [Append(missing, here[-1].hash if here else NO_HASH)]


async def stored_logs(connection: Connection, condition: str, *arguments: object) -> list[StoredLog]:
    """The logs of the games whose `game_id` meets a condition in SQL."""
    return [
        StoredLog(
            game_id=game_id,
            events=events,
            hashes=hashes,
            seals={
                number: Seal(key_id=key_id, signature=signature) for number, key_id, signature in seals or ()
            },
            void_ruling=None if void is None else read_ruling(void),
        )
        for game_id, events, hashes, seals, void in await connection.fetch(
            _LOGS.format(condition), *arguments
        )
    ]
