"""The queries on seats: each player's games from the pools, and how they went."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from t3hex_matchmaker.fair_play.farming import OTHER_OPPONENTS, Record, Result
from t3hex_matchmaker.fair_play.no_shows import GAMES_JUDGED, Attendance
from t3hex_matchmaker.seeks import Match
from t3hex_runtime.postgres.database import Database

_MATCH = "match_id, pool, player_id, opponent_id, rated, unrated_reason, game_id"
_UNSETTLED = f"""
SELECT {_MATCH} FROM matchmaker.seats
WHERE player_id = $1 AND seek_id <> $2 AND end_time IS NULL AND (rated OR attendance IS NULL)
"""
_DUE = f"""
UPDATE matchmaker.seats SET check_time = now() + least(now() - create_time, interval '4 seconds')
WHERE (match_id, player_id) IN (
    SELECT match_id, player_id FROM matchmaker.seats WHERE attendance IS NULL AND check_time <= now()
    ORDER BY check_time LIMIT 256 FOR UPDATE SKIP LOCKED
) RETURNING {_MATCH}
"""
_SETTLE = """
UPDATE matchmaker.seats
SET game_id = $3, end_time = to_timestamp($5::float / 1000), won = $6,
    attendance = CASE WHEN may_decline AND $4 = 'no_show' THEN 'excused' ELSE coalesce($4, attendance) END
WHERE match_id = $1 AND player_id = $2 AND end_time IS NULL
"""
_TODAY = """
SELECT player_id, opponent_id, opponent_standing, won FROM matchmaker.seats
WHERE player_id = ANY($1) AND rated AND won IS NOT NULL AND end_time > now() - interval '1 day'
"""
_PLAYED = "FROM matchmaker.seats WHERE player_id = asked AND rated AND won IS NOT NULL"
_PAST = f"""
SELECT asked, array(SELECT DISTINCT opponent_id {_PLAYED} LIMIT {OTHER_OPPONENTS + 1}),
    EXISTS (SELECT {_PLAYED} AND end_time <= now() - interval '1 day')
FROM unnest($1::text[]) AS asked
"""
NEWCOMER = "NOT EXISTS (SELECT FROM matchmaker.seats WHERE player_id = {} AND attendance = 'came')"
"""Whether the player that it is formatted with has never come to a game from a pool."""

_NO_SHOWS = f"""
SELECT count(*), date_part('epoch', now() - max(end_time)) FROM (
    SELECT attendance, end_time FROM matchmaker.seats
    WHERE {{}} AND attendance <> 'excused' AND create_time > now() - interval '1 day'
    ORDER BY create_time DESC LIMIT {GAMES_JUDGED}
) AS latest WHERE attendance = 'no_show'
"""
_INHERITED = f"address = $2 AND address <> '' AND {NEWCOMER.format('$1')}"
_ALL_NO_SHOWS = " UNION ALL ".join(
    f"({_NO_SHOWS.format(whose)})" for whose in ("player_id = $1", f"{_INHERITED} AND away", _INHERITED)
)
_ON_TRIAL = (
    "SELECT address, count(*) FROM matchmaker.seats WHERE attendance IS NULL AND on_trial GROUP BY address"
)
_FORGET = (
    "DELETE FROM matchmaker.seats WHERE create_time < now() - interval '30 days'",
    "UPDATE matchmaker.seats SET address = '' WHERE address <> '' AND create_time < now() - interval '1 day'",
)


class Unsettled(NamedTuple):
    """`game_id` is None until the game has first been looked at."""

    match: Match
    game_id: str | None


class NoShows(NamedTuple):
    total: int
    seconds_ago: float | None


class Seats:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def unsettled(self, player_id: str, but_seek_id: str) -> list[Unsettled]:
        """The player's rated games with no known end, and any that they are not known to have come to."""
        return await self._unsettled(_UNSETTLED, player_id, but_seek_id)

    async def take_due(self) -> list[Unsettled]:
        """The games that someone has yet to come to, and that are due for another look."""
        return list({each.match.match_id: each for each in await self._unsettled(_DUE)}.values())

    async def settle(
        self,
        match_id: str,
        player_id: str,
        game_id: str,
        attendance: Attendance | None,
        end_time: int | None,
        won: bool | None,
    ) -> None:
        await self._database.rows(_SETTLE, match_id, player_id, game_id, attendance, end_time, won)

    async def records(self, player_ids: Collection[str]) -> dict[str, Record]:
        today = defaultdict(list)
        for player_id, *result in await self._database.rows(_TODAY, player_ids):
            today[player_id].append(Result(*result))
        return {
            player_id: Record(player_id, today[player_id], set(opponent_ids), veteran)
            for player_id, opponent_ids, veteran in await self._database.rows(_PAST, player_ids)
        }

    async def no_shows(self, player_id: str, address: str) -> list[NoShows]:
        """The player's own. For a newcomer, then their address's against other addresses, and against anyone."""
        return [NoShows(*row) for row in await self._database.rows(_ALL_NO_SHOWS, player_id, address)]

    async def on_trial(self) -> Counter[str]:
        """How many of each address's newcomers are keeping a stranger waiting for their first move."""
        return Counter({row[0]: row[1] for row in await self._database.rows(_ON_TRIAL)})

    async def forget_old(self) -> None:
        for statement in _FORGET:
            await self._database.rows(statement)

    async def _unsettled(self, query: str, *arguments: object) -> list[Unsettled]:
        return [Unsettled(Match(*row[:-1]), row[-1]) for row in await self._database.rows(query, *arguments)]
