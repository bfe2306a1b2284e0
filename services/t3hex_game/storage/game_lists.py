"""The lists of games, which are a projection of the logs."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from t3hex.log.game_log import Step
from t3hex.log.state import State
from t3hex_runtime.messaging.bus import crc_of
from t3hex_runtime.postgres.database import Database, columns
from t3hex_runtime.rpc.paging import Page
from t3hex_runtime.telemetry.metrics import Measure

LISTED_COLUMNS = "game_id, top_bottom_id, left_right_id, start_ms, end_ms, rated, crc"
LIST = f"""
INSERT INTO game.games ({LISTED_COLUMNS})
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::boolean[], $7::bigint[])
"""
# A start may be listed after its game's end, and must not undo that.
_ADD = f"""
WITH listed AS (
    {LIST} ON CONFLICT (game_id) DO UPDATE SET end_ms = excluded.end_ms, crc = excluded.crc, finish_order = NULL
    WHERE excluded.end_ms IS NOT NULL
)
INSERT INTO game.ledger_queue (game_id) SELECT unnest($1::text[])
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
WHERE end_ms IS NULL AND $4 IN ('', top_bottom_id, left_right_id) AND coalesce(crc % $6 = $5, true) AND {_PAGE}
"""
_ZEN_GAMES = """
SELECT count(*) FROM game.games WHERE end_ms IS NULL AND (top_bottom_id LIKE 'zen-%' OR left_right_id LIKE 'zen-%')
AND CASE WHEN top_bottom_id LIKE 'zen-%' THEN left_right_id ELSE top_bottom_id END = $1 AND game_id <> $2
"""
_LIVE_RATED_GAME = """
SELECT game_id FROM game.games
WHERE end_ms IS NULL AND rated AND (top_bottom_id = ANY($1) OR left_right_id = ANY($1)) AND game_id <> $2 LIMIT 1
"""
_LIVE = Measure("live_games", "Games in play.")


class GameLists:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, steps: Sequence[Step]) -> None:
        """Lists the games that these stored steps start or end, and queues them for the ledger. It may be repeated."""
        listed = {
            step.game_id: listing(step.game_id, step.state)
            for step in sorted(
                (step for step in steps if step.first_number == 1 or step.state.outcome),
                key=lambda step: step[:2],
            )
        }
        if listed:
            await self._database.rows(_ADD, *columns(listed.values(), 7))

    async def games_of(self, player_id: str, page: Page) -> tuple[list[str], str]:
        return await self._page(_GAMES_OF_PLAYER, page, player_id)

    async def live_games(
        self, player_id: str, page: Page, partition: int = 0, partitions: int = 1
    ) -> tuple[list[str], str]:
        return await self._page(_LIVE_GAMES, page, player_id, partition, partitions)

    async def live_rated_games(self) -> list[str]:
        rows = await self._database.rows("SELECT game_id FROM game.games WHERE end_ms IS NULL AND rated")
        return [row[0] for row in rows]

    async def are_over(self, game_ids: Sequence[str]) -> dict[str, bool]:
        """For each of the games that is listed, whether it has ended."""
        query = "SELECT game_id, end_ms IS NOT NULL FROM game.games WHERE game_id = ANY($1)"
        return {row[0]: row[1] for row in await self._database.rows(query, game_ids)}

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
        return {_LIVE: await self._database.value("SELECT count(*) FROM game.games WHERE end_ms IS NULL")}

    async def _page(self, query: str, page: Page, *arguments: object) -> tuple[list[str], str]:
        rows = await self._database.rows(query, page.number, page.id, page.limit, *arguments)
        rows, token = page.cut(rows, lambda row: (row[0], row[1]))
        return [row[1] for row in rows], token


def listing(game_id: str, state: State) -> tuple[object, ...]:
    end_time = state.time if state.outcome else None
    return game_id, *state.terms.players, state.start_time, end_time, state.terms.rated, crc_of(game_id)
