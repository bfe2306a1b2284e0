"""The working data of a whole-server audit, kept in SQLite so that memory use stays constant."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from t3hex.audit.ledger_copy import LedgerCopy
from t3hex.audit.verdicts import Finding
from t3hex.audit.workers import Audited
from t3hex.rules.rating import START, rating
from t3hex.v1.rating_admin_pb2 import PlayerRating

_SCHEMA = """
CREATE TABLE games (
    game_id TEXT PRIMARY KEY, finding TEXT, why TEXT, start_hash TEXT, start_ms INTEGER, seal_hash TEXT,
    seal_ms INTEGER, void_hash TEXT, void_ms INTEGER, size INTEGER, winner TEXT, loser TEXT
) WITHOUT ROWID;
CREATE VIEW marks (game_id, kind, hash, time) AS
    SELECT game_id, 'start', start_hash, start_ms FROM games WHERE start_hash IS NOT NULL
    UNION ALL SELECT game_id, 'seal', seal_hash, seal_ms FROM games WHERE seal_hash IS NOT NULL
    UNION ALL SELECT game_id, 'void', void_hash, void_ms FROM games WHERE void_hash IS NOT NULL;
CREATE TABLE served (player_id TEXT, size INTEGER, rating INTEGER, wins INTEGER, losses INTEGER, total INTEGER);
"""
_COUNTED = "games WHERE winner IS NOT NULL AND seal_ms <= :time AND (void_ms IS NULL OR void_ms > :time)"
_RECORDS = f"""
SELECT player_id, size, sum(won), sum(lost), {START} + sum(points), sum(wins), sum(losses) FROM (
    SELECT winner AS player_id, size, 1 AS won, 0 AS lost, 0 AS points, 0 AS wins, 0 AS losses FROM {{0}}
    UNION ALL SELECT loser, size, 0, 1, 0, 0, 0 FROM {{0}}
    UNION ALL SELECT player_id, size, 0, 0, rating - {START}, wins, losses FROM served
) GROUP BY player_id, size
"""
_MARKS = (
    "SELECT game_id, start_hash, start_ms, seal_hash, seal_ms, void_hash, void_ms FROM games ORDER BY game_id"
)
_NOT_AS_ENTERED = """
SELECT subject, kind, finding FROM entries LEFT JOIN games ON game_id = subject
WHERE position < ? AND kind IN ('start', 'seal', 'void')
    AND detail IS NOT CASE kind WHEN 'start' THEN start_hash WHEN 'seal' THEN seal_hash ELSE void_hash END
ORDER BY position
"""
_NOT_ENTERED = """
SELECT DISTINCT game_id FROM marks
WHERE time <= ? AND NOT EXISTS (SELECT 1 FROM entries WHERE subject = game_id AND kind = marks.kind)
"""
_BACKDATED = """
SELECT DISTINCT subject FROM entries WHERE position >= ? AND time < ? AND kind IN ('start', 'seal', 'void')
"""


class Mark(NamedTuple):
    """What a checkpoint covers: a game's first entry, its last once it is sealed, and any void ruling."""

    game_id: str
    hash: bytes
    time: int


class Score(NamedTuple):
    rating: int
    wins: int
    losses: int

    def __str__(self) -> str:
        return f"{self.rating} ({self.wins} won, {self.losses} lost)"


class WrongRating(NamedTuple):
    player_id: str
    size: int
    from_logs: Score
    served: Score


class Tally:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # An empty name is a temporary file.
        self._database.executescript(_SCHEMA)
        self.ledger = LedgerCopy(self._database)

    def close(self) -> None:
        self._database.close()

    def add(self, games: Iterable[Audited]) -> None:
        with self._database:
            self._database.executemany(f"INSERT OR REPLACE INTO games VALUES ({', '.join('?' * 12)})", games)

    def count(self, finding: Finding) -> int:
        return int(
            self._database.execute(
                "SELECT count(*) FROM games WHERE finding = ?", [finding.value]
            ).fetchone()[0]
        )

    def unsealed(self, after: str, count: int) -> list[str]:
        query = "SELECT game_id FROM games WHERE finding = ? AND game_id > ? ORDER BY game_id LIMIT ?"
        return [row[0] for row in self._database.execute(query, [Finding.UNSEALED.value, after, count])]

    def not_as_entered(self, entries: int) -> Iterator[tuple[str, str, Finding | None]]:
        """Each of the ledger's first entries that the logs lack: its game, its kind, and the log's finding."""
        for game_id, kind, finding in self._database.execute(_NOT_AS_ENTERED, [entries]):
            yield game_id, kind, finding and Finding(finding)

    def not_entered(self, until: int) -> Iterator[str]:
        return (row[0] for row in self._database.execute(_NOT_ENTERED, [until]))

    def backdated(self, from_entry: int, before: int) -> Iterator[str]:
        return (row[0] for row in self._database.execute(_BACKDATED, [from_entry, before]))

    def marks(self, until: int) -> Iterator[Mark]:
        """Yields the marks dated up to `until`, in order of game id."""
        for game, *columns in self._database.execute(_MARKS):
            for hash, time in zip(columns[::2], columns[1::2], strict=True):
                if time is not None and time <= until:
                    yield Mark(game, bytes.fromhex(hash), time)

    def forget_served(self) -> None:
        self._database.execute("DELETE FROM served")

    def add_served(self, ratings: Iterable[PlayerRating]) -> None:
        rows = (
            (item.player_id, (own := item.rating).size, own.rating, own.wins, own.losses, item.history_rating)
            for item in ratings
        )
        self._database.executemany("INSERT INTO served VALUES (?, ?, ?, ?, ?, ?)", rows)

    def wrong_ratings(self, until: int) -> Iterator[WrongRating]:
        return wrong_ratings(self._database, _COUNTED, time=until)

    def wrong_histories(self) -> Iterator[tuple[str, int, int]]:
        return self._database.execute("SELECT player_id, size, total FROM served WHERE total <> rating")


def wrong_ratings(database: sqlite3.Connection, counted: str, **arguments: object) -> Iterator[WrongRating]:
    """Compares the table `served` with the games that count. `counted` names those, in SQL that can follow FROM."""
    for player_id, size, wins, losses, *served in database.execute(_RECORDS.format(counted), arguments):
        if (from_logs := Score(rating(wins, losses), wins, losses)) != Score(*served):
            yield WrongRating(player_id, size, from_logs, Score(*served))
