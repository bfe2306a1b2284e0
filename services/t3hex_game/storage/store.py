"""The game service's queries."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from t3hex.log.entries import Entry
from t3hex.log.game_log import GameLog, Step
from t3hex.log.state import State
from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres.database import Database, columns
from t3hex_runtime.rpc.paging import Page
from t3hex_runtime.telemetry.metrics import Measure

# OFFSET 0 keeps the planner to one index lookup for each game.
_TAILS = """
SELECT known.game_id, tail.event, tail.hash, tail.key_id, tail.signature
FROM unnest($1::text[], $2::integer[]) AS known (game_id, number), LATERAL (
    SELECT * FROM game.events WHERE game_id = known.game_id AND number > known.number OFFSET 0
) AS tail
ORDER BY tail.number
"""
_PAGE = "(start_ms, game_id) < ($1, $2) ORDER BY start_ms DESC, game_id DESC LIMIT $3"
_GAMES_OF_PLAYER = f"""
SELECT start_ms, game_id FROM (
    (SELECT start_ms, game_id FROM game.games WHERE top_bottom_id = $4 AND {_PAGE})
    UNION ALL
    (SELECT start_ms, game_id FROM game.games WHERE left_right_id = $4 AND {_PAGE})
) AS either_side WHERE {_PAGE}
"""
_LIVE_GAMES = f"""
SELECT start_ms, game_id FROM game.games
WHERE end_ms IS NULL AND $4 IN ('', top_bottom_id, left_right_id) AND {_PAGE}
"""
_ZEN_GAMES = """
SELECT count(*) FROM game.games WHERE end_ms IS NULL AND (top_bottom_id LIKE 'zen-%' OR left_right_id LIKE 'zen-%')
AND CASE WHEN top_bottom_id LIKE 'zen-%' THEN left_right_id ELSE top_bottom_id END = $1 AND game_id <> $2
"""
_LIVE_RATED_GAME = """
SELECT game_id FROM game.games
WHERE end_ms IS NULL AND rated AND (top_bottom_id = ANY($1) OR left_right_id = ANY($1)) AND game_id <> $2 LIMIT 1
"""
_ENDINGS = """
SELECT game_id, CASE WHEN end_ms IS NOT NULL THEN coalesce(
    (SELECT event FROM game.events WHERE game_id = games.game_id ORDER BY number DESC LIMIT 1), ''
) END FROM game.games WHERE game_id = ANY($1)
"""
_OVERDUE = """
SELECT game_id, number, game_ids, numbers FROM (
    SELECT *, sum(cardinality(numbers)) OVER (ORDER BY commit_time ROWS UNBOUNDED PRECEDING)
        - cardinality(numbers) AS events_before
    FROM game.outbox WHERE commit_time < now() - interval '1 second'
) AS overdue
WHERE events_before < $1 ORDER BY commit_time
"""
_PUBLISHED = """
DELETE FROM game.outbox WHERE (game_id, number) IN (
    SELECT game_id, number FROM game.outbox JOIN unnest($1::text[], $2::integer[]) AS done (game_id, number)
    USING (game_id, number) FOR UPDATE OF outbox SKIP LOCKED
)
"""
_MEASURES = """
SELECT (SELECT count(*) FROM game.games WHERE end_ms IS NULL), count(*),
    coalesce(date_part('epoch', now() - min(commit_time)), 0)
FROM game.outbox
"""
_LIVE = Measure("live_games", "Games in play.")
_UNPUBLISHED = Measure("unpublished_commits", "Commits that Redis is not yet known to have.")
_OLDEST = Measure(
    "oldest_unpublished_seconds",
    "The age of the oldest of them.",
    5,
    "A commit has been unpublished for {:,.0f} s.",
)


class Append(NamedTuple):
    step: Step
    previous_hash: bytes


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def require_durable_commits(self) -> None:
        # Neon turns fsync off, because its commits wait for its own storage servers instead.
        on_neon = await self._database.value("SELECT current_setting('neon.tenant_id', true)")
        for setting in ("synchronous_commit",) if on_neon else ("fsync", "synchronous_commit"):
            if await self._database.value("SELECT current_setting($1)", setting) == "off":
                raise StartError(f"PostgreSQL has {setting} off, so a crash could lose moves. Turn it on.")

    async def append(self, appends: Sequence[Append]) -> set[str]:
        """Commits the steps, each of a different game, and returns the games whose step was stored."""
        events = [
            (step.game_id, step.first_number + index, *entry, None if index else previous_hash)
            for step, previous_hash in appends
            for index, entry in enumerate(step.entries)
        ]
        listed = [
            listing(step.game_id, step.state)
            for step, _ in appends
            if step.first_number == 1 or step.state.outcome
        ]
        landed = await self._database.value(
            "SELECT game.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
            *columns(events, 7),
            *columns(listed, 6),
        )
        return set(landed or ())

    async def tails(self, last_numbers: Mapping[str, int]) -> dict[str, list[Entry]]:
        """The entries that each game has past the given number."""
        tails = defaultdict(list)
        for game_id, *entry in await self._database.rows(_TAILS, *columns(last_numbers.items(), 2)):
            tails[game_id].append(Entry(*entry))
        return tails

    async def logs(self, game_ids: Iterable[str]) -> list[GameLog]:
        wanted = dict.fromkeys(game_ids, 0)
        tails, logs = await self.tails(wanted), []
        for game_id in wanted:
            logs.append(GameLog(game_id, tails[game_id]))
            await asyncio.sleep(0)  # Lets waiting moves run.
        return [log for log in logs if log.last_number]

    async def games_of(self, player_id: str, page: Page) -> tuple[list[str], str]:
        return await self._page(_GAMES_OF_PLAYER, player_id, page)

    async def live_games(self, player_id: str, page: Page) -> tuple[list[str], str]:
        return await self._page(_LIVE_GAMES, player_id, page)

    async def live_rated_games(self) -> list[str]:
        rows = await self._database.rows("SELECT game_id FROM game.games WHERE end_ms IS NULL AND rated")
        return [row[0] for row in rows]

    async def is_listed(self, game_id: str) -> bool:
        return bool(await self._database.rows("SELECT FROM game.games WHERE game_id = $1", game_id))

    async def endings(self, game_ids: Sequence[str]) -> dict[str, bytes | None]:
        """Each of the games that exists, with its last event if it is over."""
        return {row[0]: row[1] for row in await self._database.rows(_ENDINGS, game_ids)}

    @asynccontextmanager
    async def seating(self, player_ids: Sequence[str], game_id: str) -> AsyncIterator[str | None]:
        """Gives any other rated game that the players are in. No other caller seats them until the block ends."""
        async with self._database.transaction() as connection:
            for player_id in sorted(player_ids):
                await connection.execute("SELECT pg_advisory_xact_lock(hashtext($1))", player_id)
            yield await connection.fetchval(_LIVE_RATED_GAME, player_ids, game_id)

    async def zen_games_of(self, player_id: str, *, other_than: str) -> int:
        return int(await self._database.value(_ZEN_GAMES, player_id, other_than))

    async def measure(self) -> dict[Measure, float]:
        [row] = await self._database.rows(_MEASURES)
        return dict(zip((_LIVE, _UNPUBLISHED, _OLDEST), row, strict=True))

    async def overdue_commits(self, events: int) -> dict[tuple[str, int], dict[str, int]]:
        """Commits whose writer should have published them by now, each with its games' last event numbers."""
        return {
            (game_id, number): dict(zip(game_ids, numbers, strict=True))
            for game_id, number, game_ids, numbers in await self._database.rows(_OVERDUE, events)
        }

    async def mark_published(self, commits: Sequence[tuple[str, int]]) -> None:
        await self._database.rows(_PUBLISHED, *columns(commits, 2))

    async def _page(self, query: str, player_id: str, page: Page) -> tuple[list[str], str]:
        rows = await self._database.rows(query, page.number, page.id, page.limit, player_id)
        rows, token = page.cut(rows, lambda row: (row[0], row[1]))
        return [row[1] for row in rows], token


def commit_key(landed: Iterable[Step]) -> tuple[str, int]:
    """The key of a commit's row in the outbox."""
    return min([(step.game_id, step.first_number) for step in landed])


def listing(game_id: str, state: State) -> tuple[object, ...]:
    end_time = state.time if state.outcome else None
    return game_id, *state.terms.players, state.start_time, end_time, state.terms.rated
