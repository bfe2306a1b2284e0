"""The queries on one tournament, within one transaction."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from asyncpg import Record

from t3hex.ids import derive_id
from t3hex.tournaments import Crosstable, Ending, Pairing
from t3hex.tournaments.codec import FORMATS_BY_CODE
from t3hex.v1 import tournament_pb2 as pb
from t3hex_runtime.postgres.database import Connection, columns
from t3hex_tournament.stages import is_over, takes_entries

KNOCKED_OUT = """EXISTS (
    SELECT FROM tournament.pairings WHERE pairings.tournament_id = {tournament}
    AND {player} IN (top_bottom_id, left_right_id) AND ending IS NOT NULL AND (voided OR winner_id <> {player})
)"""

_SAVE = """
UPDATE tournament.tournaments
SET message = $2, organiser_id = $3, status = $4, knockout = $5, unlisted = $6, due_ms = $7, version = version + $8
WHERE tournament_id = $1
"""
_FORGET_ADDRESSES = [
    f"UPDATE tournament.{table} SET address = '' WHERE tournament_id = $1 AND address <> ''"
    for table in ("tournaments", "entries")
]
_ENTRY = f"""
SELECT status, EXISTS (
    SELECT FROM tournament.pairings WHERE tournament_id = $1 AND $2 IN (top_bottom_id, left_right_id)
), {KNOCKED_OUT.format(tournament="$1", player="$2")}
FROM tournament.entries WHERE tournament_id = $1 AND player_id = $2
"""
_SEEDED = "SELECT player_id, status, rating FROM tournament.entries WHERE tournament_id = $1 AND seeded"
_SET_STATUS = (
    "UPDATE tournament.entries SET status = $3, seeded = $4 WHERE tournament_id = $1 AND player_id = $2"
)
_NO_SHOWS = f"""
UPDATE tournament.entries SET status = {pb.ENTRY_STATUS_NO_SHOW}
WHERE tournament_id = $1 AND player_id = ANY($2) AND status = {pb.ENTRY_STATUS_ACTIVE}
"""
_PAIRINGS = "SELECT * FROM tournament.pairings WHERE tournament_id = $1 {} ORDER BY round, board"
_PUT_PAIRINGS = """
INSERT INTO tournament.pairings
SELECT $1, * FROM unnest($2::integer[], $3::integer[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[])
ON CONFLICT (tournament_id, round, board) DO UPDATE
SET ending = excluded.ending, winner_id = excluded.winner_id, game_id = excluded.game_id
"""
_VOID = "UPDATE tournament.pairings SET voided = true WHERE tournament_id = $1 AND game_id = ANY($2)"

Status: TypeAlias = "pb.EntryStatus.ValueType"


class Entry(NamedTuple):
    status: Status
    has_been_paired: bool
    has_lost: bool


class StoredTournament:
    """Changes to `tournament` and `due` are stored by `save`. `now` is the database's time."""

    def __init__(self, connection: Connection, message: bytes, due: int | None, now: int) -> None:
        self.tournament = pb.Tournament.FromString(message)
        self.due = due
        self.now = now
        self._connection = connection
        self._message = message
        self._id = self.tournament.tournament_id
        self._rows_changed = False

    async def save(self) -> None:
        self.tournament.takes_entries = takes_entries(self.tournament)
        changed = self._rows_changed or self.tournament.SerializeToString() != self._message
        await self._connection.execute(_SAVE, *listed_columns(self.tournament), self.due, int(changed))
        if changed and is_over(self.tournament):
            for statement in _FORGET_ADDRESSES:
                await self._write(statement)

    async def crosstable(self) -> tuple[Crosstable, dict[str, Status]]:
        """Returns each player's status too. Equal ratings are seeded by a lot that follows from the ids."""
        rows = await self._connection.fetch(_SEEDED, self._id)
        rows.sort(key=lambda row: (-row["rating"], derive_id("lot", self._id, row["player_id"])))
        statuses = {row["player_id"]: row["status"] for row in rows}
        table = Crosstable(
            FORMATS_BY_CODE[self.tournament.terms.format],
            list(statuses),
            list(map(_pairing_in, await self._connection.fetch(_PAIRINGS.format(""), self._id))),
            frozenset(each for each in statuses if statuses[each] != pb.ENTRY_STATUS_ACTIVE),
        )
        return table, statuses

    async def entry(self, player_id: str) -> Entry | None:
        row = await self._connection.fetchrow(_ENTRY, self._id, player_id)
        return None if row is None else Entry(*row)

    async def entries_from(self, address: str) -> int:
        query = "SELECT count(*) FROM tournament.entries WHERE tournament_id = $1 AND address = $2"
        return int(await self._connection.fetchval(query, self._id, address))

    async def add_entry(self, player_id: str, rating: int, address: str) -> None:
        statement = "INSERT INTO tournament.entries VALUES ($1, $2, $3, $4, $5)"
        await self._write(statement, player_id, pb.ENTRY_STATUS_ACTIVE, rating, address)

    async def delete_entry(self, player_id: str) -> None:
        await self._write(
            "DELETE FROM tournament.entries WHERE tournament_id = $1 AND player_id = $2", player_id
        )

    async def set_status(self, player_id: str, status: Status, *, seeded: bool = True) -> None:
        await self._write(_SET_STATUS, player_id, status, seeded)

    async def mark_no_shows(self, player_ids: Sequence[str]) -> None:
        await self._write(_NO_SHOWS, player_ids)

    async def undecided(self) -> dict[int, Pairing]:
        """The current round's pairings that have no result yet, by board."""
        query = _PAIRINGS.format("AND round = $2 AND ending IS NULL")
        rows = await self._connection.fetch(query, self._id, self.tournament.round)
        return {row["board"]: _pairing_in(row) for row in rows}

    async def put_pairings(self, by_board: Mapping[int, Pairing]) -> None:
        rows = [
            (each.round, board, *each.players, each.ending, each.winner, each.game_id)
            for board, each in by_board.items()
        ]
        await self._write(_PUT_PAIRINGS, *columns(rows, 7))

    async def mark_voided(self, game_ids: Sequence[str]) -> None:
        await self._write(_VOID, game_ids)

    async def _write(self, statement: str, *arguments: object) -> None:
        self._rows_changed = True
        await self._connection.execute(statement, self._id, *arguments)


def listed_columns(tournament: pb.Tournament) -> tuple[object, ...]:
    return (
        tournament.tournament_id,
        tournament.SerializeToString(),
        tournament.organiser_id,
        tournament.status,
        tournament.terms.format == pb.TOURNAMENT_FORMAT_KNOCKOUT,
        tournament.terms.unlisted,
    )


def _pairing_in(row: Record) -> Pairing:
    players, ending = (row["top_bottom_id"], row["left_right_id"]), row["ending"] and Ending(row["ending"])
    return Pairing(row["round"], players, ending, row["winner_id"], row["game_id"], row["voided"])
