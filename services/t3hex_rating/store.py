"""The rating service's queries."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from asyncpg import Record

from t3hex.rules.rating import START
from t3hex.times import timestamp
from t3hex.v1 import rating_pb2 as pb
from t3hex.v1.rating_admin_pb2 import PlayerRating
from t3hex_runtime.messaging.bus import Partition
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.rpc.paging import Page

NEXT_VERSION = "UPDATE rating.progress SET version = version + 1"

_LOCK_CURSOR = """
INSERT INTO rating.cursors VALUES ($1, $2)
ON CONFLICT (partitions, partition) DO UPDATE SET cursor = cursors.cursor RETURNING cursor
"""
_MOVE_CURSOR = "UPDATE rating.cursors SET cursor = $3 WHERE (partitions, partition) = ($1, $2)"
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
_VOID = """
WITH voided AS (
    UPDATE rating.changes SET voided_change = change, change = 0, void_ms = void.time, void_reason = void.reason
    FROM unnest($1::text[], $2::bigint[], $3::text[]) AS void (game_id, time, reason)
    WHERE changes.game_id = void.game_id AND void_ms IS NULL
    RETURNING player_id, size, voided_change AS change
)
UPDATE rating.ratings SET rating = rating - points, wins = wins - won, losses = losses - lost
FROM (
    SELECT player_id, size, sum(change), count(*) FILTER (WHERE change > 0), count(*) FILTER (WHERE change < 0)
    FROM voided GROUP BY player_id, size
) AS undone (player_id, size, points, won, lost)
WHERE (ratings.player_id, ratings.size) = (undone.player_id, undone.size)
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
_PLAYERS_PER_PAGE = 2_000
# It takes each rating back to a time, by the difference between what each game counts for now and did then.
_AS_OF = f"""
SELECT player_id, size, rating + points AS rating, wins + won AS wins, losses + lost AS losses,
    {START} + total AS history_rating
FROM rating.ratings, LATERAL (
    SELECT coalesce(sum(earlier), 0) AS total, coalesce(sum(earlier - change), 0) AS points,
        count(*) FILTER (WHERE earlier > 0) - count(*) FILTER (WHERE change > 0) AS won,
        count(*) FILTER (WHERE earlier < 0) - count(*) FILTER (WHERE change < 0) AS lost
    FROM rating.changes, LATERAL (
        SELECT CASE WHEN end_ms > $1 THEN 0 WHEN void_ms > $1 THEN voided_change ELSE change END
    ) AS counted (earlier)
    WHERE player_id = ratings.player_id AND size = ratings.size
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


class Void(NamedTuple):
    game_id: str
    time: int
    reason: str


class Counted(NamedTuple):
    changes: Sequence[Change]
    voids: Sequence[Void]
    cursor: str


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count_next(self, partition: Partition, read: Callable[[str], Awaitable[Counted]]) -> bool:
        """Stores what `read` finds after the partition's cursor, and returns whether that moved.

        Other replicas wait for the cursor meanwhile, so no page is read twice.
        """
        async with self._database.transaction() as connection:
            cursor = await connection.fetchval(_LOCK_CURSOR, partition.of, partition.number)
            changes, voids, reached = await read(cursor)
            if reached != cursor:
                await connection.execute(_MOVE_CURSOR, partition.of, partition.number, reached)
            if changes or voids:
                await connection.execute(NEXT_VERSION)
            for statement, rows in ((_RECORD, changes), (_VOID, voids)):
                if rows:
                    await connection.execute(statement, *zip(*rows, strict=True))
        return bool(reached != cursor)

    async def ratings(self, player_id: str) -> dict[int, pb.Rating]:
        rows = await self._database.rows("SELECT * FROM rating.ratings WHERE player_id = $1", player_id)
        return {row["size"]: rating_in(row) for row in rows}

    async def has_ratings(self, size: int) -> bool:
        return bool(await self._database.rows("SELECT FROM rating.ratings WHERE size = $1 LIMIT 1", size))

    async def history(self, player_id: str, size: int, page: Page) -> tuple[list[pb.RatingChange], str]:
        rows = await self._database.rows(_HISTORY, player_id, size, page.number, page.id, page.limit)
        rows, token = page.cut(rows, lambda row: (row["end_ms"], row["game_id"]))
        return list(map(_change, rows)), token

    async def changes_by(self, game_id: str) -> list[pb.RatingChange]:
        return list(map(_change, await self._database.rows(_OF_GAME, game_id)))

    async def all_ratings(self, as_of: int, after: str) -> tuple[list[PlayerRating], str]:
        last = await self._database.value(_PAGE_END, after, _PLAYERS_PER_PAGE)
        rows = await self._database.rows(_AS_OF, as_of, after, last)
        return [
            PlayerRating(
                player_id=row["player_id"], rating=rating_in(row), history_rating=row["history_rating"]
            )
            for row in rows
        ], last or ""

    async def drop_all(self) -> None:
        async with self._database.transaction() as connection:
            await connection.execute("TRUNCATE rating.cursors")
            await connection.execute(f"{NEXT_VERSION}, oldest_version = version + 1")
            await connection.execute(
                "TRUNCATE rating.ratings, rating.past_ratings, rating.changes, rating.holders"
            )


def rating_in(row: Record) -> pb.Rating:
    return pb.Rating(size=row["size"], rating=row["rating"], wins=row["wins"], losses=row["losses"])


def _change(row: Record) -> pb.RatingChange:
    return pb.RatingChange(
        game_id=row["game_id"],
        end_time=timestamp(row["end_ms"]),
        player_id=row["player_id"],
        opponent_id=row["opponent_id"],
        change=row["change"],
        rating=row["rating"],
        void_reason=row["void_reason"],
    )
