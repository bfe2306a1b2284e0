"""The rating service's queries."""

from collections.abc import Sequence
from typing import NamedTuple

from asyncpg import Record

from t3hex.rules.rating import START
from t3hex.times import timestamp
from t3hex.v1 import rating_pb2 as pb
from t3hex.v1.rating_admin_pb2 import PlayerRating
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.rpc.paging import Page

_RECORD = f"""
WITH counted AS (
    INSERT INTO rating.changes
    SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::integer[], $5::bigint[], $6::integer[])
    ON CONFLICT DO NOTHING
    RETURNING player_id, size, change
)
INSERT INTO rating.ratings
SELECT player_id, size, {START} + sum(change),
    count(*) FILTER (WHERE change > 0), count(*) FILTER (WHERE change < 0)
FROM counted GROUP BY player_id, size
ON CONFLICT (player_id, size) DO UPDATE SET
    rating = ratings.rating + excluded.rating - {START},
    wins = ratings.wins + excluded.wins,
    losses = ratings.losses + excluded.losses
"""
# The running total is worked out on reading, so it follows the order of play, not the order of counting.
_HISTORY = f"""
SELECT *, {START} + sum(change) OVER (ORDER BY end_ms, game_id) AS rating
FROM rating.changes WHERE player_id = $1 AND size = $2 AND (end_ms, game_id) < ($3, $4)
ORDER BY end_ms DESC, game_id DESC LIMIT $5
"""
_OF_GAME = f"""
SELECT *, {START} + (
    SELECT sum(change) FROM rating.changes
    WHERE player_id = own.player_id AND size = own.size AND (end_ms, game_id) <= (own.end_ms, own.game_id)
) AS rating
FROM rating.changes AS own WHERE game_id = $1 ORDER BY change DESC
"""
_STANDINGS = """
SELECT *, 1 + (
    SELECT coalesce(sum(players), 0) FROM rating.holders WHERE size = ratings.size AND rating > ratings.rating
) AS rank
FROM rating.ratings WHERE size = $1 AND
"""
_LEADERS = _STANDINGS + "(rating, player_id) < ($2, $3) ORDER BY rating DESC, player_id DESC LIMIT $4"
_ONE_STANDING = _STANDINGS + "player_id = $2"
_PLAYERS_PER_PAGE = 2_000
_AS_OF = f"""
SELECT player_id, size, rating - later AS rating, wins - won AS wins, losses - lost AS losses,
    {START} + total - later AS history_rating
FROM rating.ratings, LATERAL (
    SELECT coalesce(sum(change), 0) AS total, coalesce(sum(change) FILTER (WHERE end_ms > $1), 0) AS later,
        count(*) FILTER (WHERE end_ms > $1 AND change > 0) AS won,
        count(*) FILTER (WHERE end_ms > $1 AND change < 0) AS lost
    FROM rating.changes WHERE player_id = ratings.player_id AND size = ratings.size
) AS history
WHERE player_id > $2 AND player_id <= coalesce($3, chr(1114111)) ORDER BY player_id, size
"""
_PAGE_END = "SELECT player_id FROM rating.ratings WHERE player_id > $1 ORDER BY player_id OFFSET $2 LIMIT 1"


class Change(NamedTuple):
    game_id: str
    player_id: str
    opponent_id: str
    size: int
    end_ms: int
    change: int


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def cursor(self) -> str:
        return str(await self._database.value("SELECT cursor FROM rating.progress"))

    async def record(self, changes: Sequence[Change], *, read_from: str, read_to: str) -> None:
        """Stores the changes and advances the cursor, unless another replica has moved it since it was read."""
        advance = "UPDATE rating.progress SET cursor = $2 WHERE cursor = $1 RETURNING true"
        async with self._database.transaction() as connection:
            if await connection.fetchval(advance, read_from, read_to) and changes:
                await connection.execute(_RECORD, *zip(*changes, strict=True))

    async def ratings(self, player_id: str) -> dict[int, pb.Rating]:
        rows = await self._database.rows("SELECT * FROM rating.ratings WHERE player_id = $1", player_id)
        return {row["size"]: _rating(row) for row in rows}

    async def history(self, player_id: str, size: int, page: Page) -> tuple[list[pb.RatingChange], str]:
        rows = await self._database.rows(_HISTORY, player_id, size, page.number, page.id, page.limit)
        rows, token = page.cut(rows, lambda row: (row["end_ms"], row["game_id"]))
        return list(map(_change, rows)), token

    async def changes_by(self, game_id: str) -> list[pb.RatingChange]:
        return list(map(_change, await self._database.rows(_OF_GAME, game_id)))

    async def leaders(self, size: int, page: Page) -> tuple[list[pb.Standing], str]:
        rows = await self._database.rows(_LEADERS, size, page.number, page.id, page.limit)
        rows, token = page.cut(rows, lambda row: (row["rating"], row["player_id"]))
        return list(map(_standing, rows)), token

    async def standing(self, size: int, player_id: str) -> pb.Standing | None:
        row = await self._database.row(_ONE_STANDING, size, player_id)
        return None if row is None else _standing(row)

    async def all_ratings(self, as_of: int, after: str) -> tuple[list[PlayerRating], str]:
        last = await self._database.value(_PAGE_END, after, _PLAYERS_PER_PAGE)
        rows = await self._database.rows(_AS_OF, as_of, after, last)
        return [
            PlayerRating(
                player_id=row["player_id"], rating=_rating(row), history_rating=row["history_rating"]
            )
            for row in rows
        ], last or ""

    async def drop_all(self) -> None:
        async with self._database.transaction() as connection:
            await connection.execute("UPDATE rating.progress SET cursor = ''")
            await connection.execute("TRUNCATE rating.ratings, rating.changes, rating.holders")


def _rating(row: Record) -> pb.Rating:
    return pb.Rating(size=row["size"], rating=row["rating"], wins=row["wins"], losses=row["losses"])


def _standing(row: Record) -> pb.Standing:
    return pb.Standing(rank=row["rank"], player_id=row["player_id"], rating=_rating(row))


def _change(row: Record) -> pb.RatingChange:
    return pb.RatingChange(
        game_id=row["game_id"],
        end_time=timestamp(row["end_ms"]),
        player_id=row["player_id"],
        opponent_id=row["opponent_id"],
        change=row["change"],
        rating=row["rating"],
    )
