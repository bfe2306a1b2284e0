"""Compares the ratings that the ledger's games give with the public leaderboard."""

import sqlite3
from collections.abc import Iterable, Iterator

from t3hex.audit.ledger_copy import LedgerCopy
from t3hex.audit.tally import WrongRating, wrong_ratings
from t3hex.rules import T3
from t3hex_cli.verifying.evidence import Fault
from t3hex_cli.verifying.sources import Server

_MOST_PROOFS = 200
_SERVED = """
DROP TABLE IF EXISTS temp.served;
CREATE TEMP TABLE served (player_id TEXT, size INTEGER, rating INTEGER, wins INTEGER, losses INTEGER);
"""
_COUNTED = """
results WHERE winner IS NOT NULL AND NOT EXISTS (SELECT 1 FROM entries WHERE subject = game_id AND kind = 'void')
"""
_ENTRIES_OF = f"""
SELECT position FROM results JOIN entries ON subject = game_id
WHERE ? IN (winner, loser) AND size = ? AND kind <> 'start' ORDER BY position DESC LIMIT {_MOST_PROOFS}
"""


class Leaderboards:
    def __init__(self, server: Server) -> None:
        self.listed = self.unlisted = 0
        self.misranked: list[Fault] = []
        self._server = server

    async def differences(self, database: sqlite3.Connection) -> set[WrongRating]:
        database.executescript(_SERVED)
        self.listed, self.unlisted, self.misranked = 0, 0, []
        sizes = set(T3.chosen_sizes)  # An operator may rate any of them, now or in the past.
        sizes.update(
            row[0] for row in database.execute("SELECT DISTINCT size FROM results WHERE winner IS NOT NULL")
        )
        with database:
            for size in sorted(sizes):
                await self._read(database, size)
        return set(wrong_ratings(database, _COUNTED))

    async def _read(self, database: sqlite3.Connection, size: int) -> None:
        place, rank, above = 0, 0, float("inf")
        for unlisted in (False, True):
            async for line in self._server.standings(size, unlisted=unlisted):
                own = line.rating
                database.execute(
                    "INSERT INTO served VALUES (?, ?, ?, ?, ?)",
                    (line.player_id, size, own.rating, own.wins, own.losses),
                )
                if unlisted:
                    self.unlisted += 1
                    continue
                place += 1
                rank = rank if own.rating == above else place
                if line.rank != rank or own.rating > above:
                    why = f"On {size}x{size} the leaderboard has them out of order, at rank {line.rank}."
                    self.misranked.append(Fault("player", line.player_id, why))
                above = own.rating
        self.listed += place


def rating_faults(ledger: LedgerCopy, differences: Iterable[WrongRating]) -> Iterator[Fault]:
    for player_id, size, from_games, served in sorted(differences):
        why = f"On {size}x{size} the ledger's games give {from_games}, and the leaderboard {served}."
        positions = [row[0] for row in ledger.database.execute(_ENTRIES_OF, (player_id, size))]
        yield Fault(
            "player", player_id, why, [*map(ledger.proof, positions)], ledger.head.note if ledger.head else ""
        )
