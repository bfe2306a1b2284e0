"""The working data of a whole-server audit, kept in SQLite so that memory use stays constant."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from t3hex.audit.verdicts import Finding, Verdict
from t3hex.exports.voids import void_hash
from t3hex.log.entries import Entry
from t3hex.rules.rating import START, rating
from t3hex.times import instant
from t3hex.v1.rating_admin_pb2 import PlayerRating

_SCHEMA = """
CREATE TABLE games (
    game_id TEXT PRIMARY KEY, finding TEXT, first_hash BLOB, start_ms INTEGER, last_hash BLOB, end_ms INTEGER,
    size INTEGER, winner TEXT, loser TEXT, void_hash BLOB, void_ms INTEGER
) WITHOUT ROWID;
CREATE TABLE served (player_id TEXT, size INTEGER, rating INTEGER, wins INTEGER, losses INTEGER, total INTEGER);
"""
_COUNTED = "winner IS NOT NULL AND end_ms <= :time AND (void_ms IS NULL OR void_ms > :time)"
_RECORDS = f"""
SELECT player_id, size, sum(won), sum(lost), {START} + sum(points), sum(wins), sum(losses) FROM (
    SELECT winner AS player_id, size, 1 AS won, 0 AS lost, 0 AS points, 0 AS wins, 0 AS losses
    FROM games WHERE {_COUNTED}
    UNION ALL SELECT loser, size, 0, 1, 0, 0, 0 FROM games WHERE {_COUNTED}
    UNION ALL SELECT player_id, size, 0, 0, rating - {START}, wins, losses FROM served
) GROUP BY player_id, size
"""
_MARKS = "SELECT game_id, first_hash, start_ms, last_hash, end_ms, void_hash, void_ms FROM games"


class Mark(NamedTuple):
    """What a checkpoint covers: a game's first entry, its last once it is sealed, and any void ruling."""

    game_id: str
    hash: bytes
    time: int


class Score(NamedTuple):
    rating: int
    wins: int
    losses: int


class WrongRating(NamedTuple):
    player_id: str
    size: int
    from_logs: Score
    served: Score


class Tally:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # An empty name is a temporary file.
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def add(self, verdict: Verdict, entries: Sequence[Entry]) -> None:
        row: list[object] = [verdict.game_id, verdict.finding.value, *[None] * 9]
        if state := verdict.state:
            row[2:4] = entries[0].hash, state.start_time
            if outcome := state.outcome:
                row[4:6] = entries[-1].hash, state.time
                if state.terms.rated and outcome.winner is not None:
                    players = state.terms.players
                    row[6:9] = state.terms.size, players[outcome.winner], players[outcome.winner.other]
        if void := verdict.void:
            row[9:] = void_hash(void), instant(void.time)
        self._database.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def count(self, finding: Finding) -> int:
        return int(
            self._database.execute(
                "SELECT count(*) FROM games WHERE finding = ?", [finding.value]
            ).fetchone()[0]
        )

    def finding(self, game_id: str) -> Finding | None:
        row = self._database.execute("SELECT finding FROM games WHERE game_id = ?", [game_id]).fetchone()
        return Finding(row[0]) if row else None

    def unsealed(self, after: str, count: int) -> list[str]:
        query = "SELECT game_id FROM games WHERE finding = ? AND game_id > ? ORDER BY game_id LIMIT ?"
        return [row[0] for row in self._database.execute(query, [Finding.UNSEALED.value, after, count])]

    def marks(self, until: int, game_id: str | None = None) -> Iterator[Mark]:
        """Yields the marks dated up to `until`, in order of game id."""
        query, arguments = (" ORDER BY game_id", []) if game_id is None else (" WHERE game_id = ?", [game_id])
        for game, *columns in self._database.execute(_MARKS + query, arguments):
            for hash, time in zip(columns[::2], columns[1::2], strict=True):
                if time is not None and time <= until:
                    yield Mark(game, hash, time)

    def forget_served(self) -> None:
        self._database.execute("DELETE FROM served")

    def add_served(self, ratings: Iterable[PlayerRating]) -> None:
        rows = (
            (item.player_id, (own := item.rating).size, own.rating, own.wins, own.losses, item.history_rating)
            for item in ratings
        )
        self._database.executemany("INSERT INTO served VALUES (?, ?, ?, ?, ?, ?)", rows)

    def wrong_ratings(self, until: int) -> Iterator[WrongRating]:
        for player_id, size, wins, losses, *served in self._database.execute(_RECORDS, {"time": until}):
            if (from_logs := Score(rating(wins, losses), wins, losses)) != Score(*served):
                yield WrongRating(player_id, size, from_logs, Score(*served))

    def wrong_histories(self) -> Iterator[tuple[str, int, int]]:
        return self._database.execute("SELECT player_id, size, total FROM served WHERE total <> rating")
