"""Bulk work on stored logs: export, restore and rebuilding the game lists. A log is audited before it is trusted."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from t3hex.audit import audit_log
from t3hex.ids import is_id
from t3hex.log import codec
from t3hex.log.decider import decide
from t3hex.log.entries import NO_HASH, Entry, chained, entries_in, stored_log, void_of
from t3hex.log.events import Ended, EndReason, Instant, Outcome
from t3hex.log.game_log import GameLog, Step
from t3hex.log.seals import LOG_SEAL
from t3hex.refusals import Reason, Refusal
from t3hex.v1.events_pb2 import VoidRuling
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex_game.commands.heartbeat import credit_for
from t3hex_game.keys.dice_secrets import DiceSecrets
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.game_lists import LIST, LISTED_COLUMNS, listing
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.outbox import Outbox
from t3hex_game.storage.store import Append, Store
from t3hex_runtime.errors import Outage
from t3hex_runtime.postgres.database import Database, columns

_GAMES_PER_PAGE, _EVENTS_PER_PAGE = 256, 8_000

_STORED_IDS = (
    f"SELECT DISTINCT game_id FROM game.events WHERE game_id > $1 ORDER BY game_id LIMIT {_GAMES_PER_PAGE}"
)
_IN_PAGE = "game_id > $1 AND game_id <= coalesce($2, chr(1114111))"
_LISTED = f"SELECT game_id, end_ms IS NOT NULL FROM game.games WHERE {_IN_PAGE}"
_UNLIST = f"DELETE FROM game.games WHERE {_IN_PAGE} RETURNING {LISTED_COLUMNS}"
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
        self, database: Database, store: Store, now: Callable[[], Instant], seals: SealKeys, dice: DiceSecrets
    ) -> None:
        self._database = database
        self._store = store
        self._notes = Notes(database)
        self._outbox = Outbox(database, store.shards)
        self._now = now
        self._seals = seals
        self._dice = dice

    async def logs_after(self, game_id: str) -> LogPage:
        game_ids, last = await self._page_after(game_id)
        over = {row[0]: row[1] for row in await self._database.rows(_LISTED, game_id, last)}
        logs, events = [], 0
        for log in await stored_logs(self._store, self._notes, sorted({*game_ids, *over})):
            logs.append(log)
            if (events := events + len(log.events)) >= _EVENTS_PER_PAGE:
                last, over = log.game_id, {each: over[each] for each in over if each <= log.game_id}
                break
        return LogPage(logs, over | await self._listed_since(logs, over), last or "")

    async def _listed_since(self, logs: Sequence[StoredLog], over: dict[str, bool]) -> dict[str, bool]:
        """A game is listed just after its commit. Returns those that the lists lagged behind only for that reason."""
        sealed = {log.game_id: len(log.events) in log.seals for log in logs}
        if not (
            behind := [game_id for game_id in sealed if over.get(game_id) not in (sealed[game_id], True)]
        ):
            return {}
        due, now_over = await self._outbox.holding(behind), await self._store.lists.are_over(behind)
        return {
            each: sealed[each] for each in behind if each in due or now_over.get(each) in (sealed[each], True)
        }

    async def _page_after(self, game_id: str) -> tuple[list[str], str | None]:
        """The next games that have a log, and the last of them if there may be more."""
        game_ids = [row[0] for row in await self._database.rows(_STORED_IDS, game_id)]
        return game_ids, game_ids[-1] if len(game_ids) == _GAMES_PER_PAGE else None

    async def relist_after(self, game_id: str) -> tuple[int, list[str], str]:
        """Rebuilds a page of the lists. Returns its count of games, the damaged ones, and where to go on."""
        game_ids, last = await self._page_after(game_id)
        async with self._database.transaction() as connection:
            # The rows are locked before the logs are read, so a game that ends meanwhile updates its new row.
            before = {row[0]: row for row in await connection.fetch(_UNLIST, game_id, last)}
            listed, damaged = [], []
            for each, entries in sorted((await self._store.entries({*game_ids, *before})).items()):
                state = audit_log(each, entries, self._seals.public).state
                was_over = each in before and before[each]["end_ms"] is not None
                # If a log has lost its last events, listing it as live would let the clock seal a new result.
                if state is not None and not (was_over and state.outcome is None):
                    listed.append(listing(each, state))
                elif entries:
                    damaged.append(each)
                await asyncio.sleep(0)
            kept = [tuple(before[game_id]) for game_id in damaged if game_id in before]
            await connection.execute(f"{LIST} ON CONFLICT DO NOTHING", *columns(listed + kept, 7))
            await connection.execute(_QUEUE_IF_NOT_ENTERED, [row[0] for row in listed])
        return len(listed), damaged, last or ""

    async def abort_damaged(self, game_id: str) -> bool:
        """Ends a game in play whose log cannot be replayed. The rows stay as they are, so an audit still shows why."""
        entries = (await self._store.entries([game_id]))[game_id]
        if audit_log(game_id, entries, self._seals.public).state is not None:
            return False
        end, key = (
            Ended(self._now(), Outcome(None, EndReason.OPERATOR, None), b""),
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
        here = await self._store.entries(filter(is_id, offered))
        appends, voids, skipped = [], [], {}
        for game_id, log in offered.items():
            try:
                appends += self._missing_part(
                    game_id, entries_in(log), void := void_of(log), here.get(game_id, [])
                )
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
            now = self._now()
            if credit := decide(state, credit_for(state.time, now), now):
                step = GameLog(game_id, entries).draft(credit, self._seals.current)
                entries, state = [*entries, *step.entries], step.state
        missing = Step(game_id, len(here) + 1, tuple(entries[len(here) :]), state)
        return [Append(missing, here[-1].hash if here else NO_HASH)]


async def stored_logs(store: Store, notes: Notes, game_ids: Sequence[str]) -> list[StoredLog]:
    """The rulings are read first, so that none comes with a log that has yet to end."""
    voids, entries = await notes.voids(game_ids), await store.entries(game_ids)
    return [
        stored_log(game_id, entries[game_id], voids.get(game_id)) for game_id in game_ids if entries[game_id]
    ]
