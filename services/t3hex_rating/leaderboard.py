"""The leaderboard. All the pages of one listing are read as of one version of the ratings."""

import re
from collections.abc import Mapping

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import rating_pb2 as pb
from t3hex_rating.store import NEXT_VERSION, rating_in
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.rpc.paging import Page, bad_token

# The version, how many players came before, the last one's rank, and the token of a keyset page.
_TOKEN = re.compile(r"([0-9]{1,18})\.([0-9]{1,9})\.([0-9]{1,9})\.(.+)")
_ON_PAGE = """
size = $1 AND version <= $5 AND (rating, player_id) < ($2, $3) ORDER BY rating DESC, player_id DESC LIMIT $4
"""
_COLUMNS = "player_id, size, rating, wins, losses"
_LEADERS = f"""
(SELECT {_COLUMNS} FROM rating.ratings WHERE listed AND {_ON_PAGE})
UNION ALL (SELECT {_COLUMNS} FROM rating.past_ratings WHERE until_version > $5 AND {_ON_PAGE})
ORDER BY rating DESC, player_id DESC LIMIT $4
"""
_UNLISTED = """
SELECT ratings.* FROM rating.shut_out JOIN rating.ratings USING (player_id)
WHERE size = $1 AND wins + losses > 0 AND ($2 = '' OR player_id < $2) ORDER BY player_id DESC LIMIT $3
"""
_STANDING = """
SELECT *, 1 + (
    SELECT coalesce(sum(players), 0) FROM rating.holders WHERE size = ratings.size AND rating > ratings.rating
) AS rank
FROM rating.ratings WHERE size = $1 AND player_id = $2 AND listed
"""
_SHUT_OUT = """
WITH added AS (INSERT INTO rating.shut_out SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING player_id),
    removed AS (DELETE FROM rating.shut_out WHERE player_id = ANY($2) RETURNING player_id)
SELECT array(TABLE added UNION TABLE removed)
"""
_FORGET = """
WITH old AS (DELETE FROM rating.past_ratings WHERE until_time < now() - interval '1 hour' RETURNING until_version)
UPDATE rating.progress SET oldest_version = (SELECT max(until_version) FROM old)
WHERE oldest_version < (SELECT max(until_version) FROM old)
"""


class Leaderboard:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, size: int, page_size: int, token: str) -> tuple[list[pb.Standing], str]:
        if not token:
            version, place, rank = await self._database.value("SELECT version FROM rating.progress"), 0, 0
        elif match := _TOKEN.fullmatch(token):
            (version, place, rank), token = map(int, match.groups()[:3]), match[4]
        else:
            raise bad_token()
        page = Page.asked(page_size, token)
        rows = await self._database.rows(_LEADERS, size, page.number, page.id, page.limit, version)
        if version < await self._database.value("SELECT oldest_version FROM rating.progress"):
            raise Refusal(Reason.BAD_PAGE_TOKEN, "This leaderboard is out of date. Start again from its top.")
        rows, token = page.cut(rows, lambda row: (row["rating"], row["player_id"]))
        standings, rating_above = [], page.number
        for row in rows:
            place += 1
            rank, rating_above = rank if row["rating"] == rating_above else place, row["rating"]
            standings.append(pb.Standing(rank=rank, player_id=row["player_id"], rating=rating_in(row)))
        return standings, token and f"{version}.{place}.{rank}.{token}"

    async def unlisted(self, size: int, page_size: int, token: str) -> tuple[list[pb.Standing], str]:
        page = Page.asked(page_size, token)
        rows = await self._database.rows(_UNLISTED, size, page.id, page.limit)
        rows, token = page.cut(rows, lambda row: (0, row["player_id"]))
        return [pb.Standing(player_id=row["player_id"], rating=rating_in(row)) for row in rows], token

    async def standing(self, size: int, player_id: str) -> pb.Standing | None:
        if (row := await self._database.row(_STANDING, size, player_id)) is None:
            return None
        return pb.Standing(rank=row["rank"], player_id=player_id, rating=rating_in(row))

    async def set_shut_out(self, players: Mapping[str, bool]) -> None:
        """Takes banned and erased players off the list, and puts back those whose ban is lifted."""
        out, back = ([each for each in players if players[each] is state] for state in (True, False))
        async with self._database.transaction() as connection:
            await connection.execute(NEXT_VERSION)
            changed = await connection.fetchval(_SHUT_OUT, out, back)
            # The table's trigger works `listed` out.
            await connection.execute(
                "UPDATE rating.ratings SET listed = DEFAULT WHERE player_id = ANY($1)", changed
            )

    async def forget_old_versions(self) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(
                "SELECT FROM rating.progress FOR UPDATE"
            )  # Every writer locks this first.
            await connection.execute(_FORGET)
