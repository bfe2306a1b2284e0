"""The queries across tournaments, and the way into one."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from t3hex.ids import checked_id
from t3hex.refusals import Reason, Refusal
from t3hex.times import instant
from t3hex.v1 import tournament_pb2 as pb
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.rpc.paging import Page
from t3hex_runtime.telemetry.metrics import Measure
from t3hex_tournament.stored import KNOCKED_OUT, StoredTournament, listed_columns

_NOW = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"
_READ = f"SELECT message, due_ms, {_NOW} FROM tournament.tournaments WHERE tournament_id = $1"
_ADD = "INSERT INTO tournament.tournaments VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING"
_CURRENT = f"tournaments.status IN ({pb.TOURNAMENT_STATUS_OPEN}, {pb.TOURNAMENT_STATUS_RUNNING})"
_STILL_IN = f"""{_CURRENT} AND tournament_id IN (
    SELECT tournament_id FROM tournament.entries
    WHERE player_id = $1 AND entries.status = {pb.ENTRY_STATUS_ACTIVE}
) AND NOT (knockout AND {KNOCKED_OUT.format(tournament="tournaments.tournament_id", player="$1")})"""
_OWN = """tournament_id IN (
    SELECT tournament_id FROM tournament.tournaments WHERE organiser_id = $1
    UNION SELECT tournament_id FROM tournament.entries WHERE player_id = $1 AND seeded
)"""
_SEEN = "(NOT unlisted OR $1 = '')"  # An operator has no player id.
_PAGE = """
SELECT message, {place}, tournament_id FROM tournament.tournaments
WHERE {condition} AND ({place}, tournament_id) < ($2, $3) ORDER BY 2 DESC, tournament_id DESC LIMIT $4
"""
_LISTS = {
    filter: _PAGE.format(condition=condition, place=place)
    for filter, condition, place in (
        (
            pb.TOURNAMENT_FILTER_UNSPECIFIED,
            f"{_CURRENT} AND {_SEEN}",
            f"create_ms + (organiser_id = '')::integer * {2**50}",
        ),
        (pb.TOURNAMENT_FILTER_FINISHED, f"status = {pb.TOURNAMENT_STATUS_FINISHED} AND {_SEEN}", "create_ms"),
        (pb.TOURNAMENT_FILTER_ENTERED, _STILL_IN, "create_ms"),
        (pb.TOURNAMENT_FILTER_OWN, _OWN, "create_ms"),
    )
}
_ORGANISED = f"""
SELECT count(*) FILTER (WHERE organiser_id = $1), count(*) FILTER (WHERE address = $2)
FROM tournament.tournaments WHERE {_CURRENT}
"""
_DUE = f"""
SELECT tournament_id, due_ms - {_NOW} FROM tournament.tournaments
WHERE due_ms <= (SELECT {_NOW}) + $1 ORDER BY due_ms
"""
_VOID_COUNT = (
    "SELECT (SELECT count(*) FROM tournament.pairings WHERE voided) FROM tournament.pairings LIMIT 1"
)
_UNMARKED = "SELECT DISTINCT tournament_id FROM tournament.pairings WHERE game_id = ANY($1) AND NOT voided"
_MEASURES = f"""
SELECT count(*) FILTER (WHERE status = {pb.TOURNAMENT_STATUS_RUNNING}), greatest({_NOW} - min(due_ms), 0) / 1000
FROM tournament.tournaments WHERE due_ms IS NOT NULL
"""
_RUNNING = Measure("running_tournaments", "Tournaments that have started and not ended.")
_OVERDUE = Measure(
    "tournament_overdue_seconds",
    "The longest that a tournament has waited to be started, paired or scored.",
    30,
    "A tournament has waited {:,.0f} s to be started, paired or scored.",
)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def now(self) -> int:
        return int(await self._database.value(f"SELECT {_NOW}"))

    async def add(self, tournament: pb.Tournament, address: str, due: int) -> None:
        """Does nothing if the id is taken."""
        create_time = instant(tournament.create_time)
        await self._database.rows(_ADD, *listed_columns(tournament), create_time, address, due)

    async def find(self, tournament_id: str) -> pb.Tournament | None:
        row = await self._database.row(_READ, checked_id(tournament_id, "tournament"))
        return None if row is None else pb.Tournament.FromString(row[0])

    async def version(self, tournament_id: str) -> int:
        query = "SELECT version FROM tournament.tournaments WHERE tournament_id = $1"
        if (version := await self._database.value(query, checked_id(tournament_id, "tournament"))) is None:
            raise _not_found(tournament_id)
        return int(version)

    @asynccontextmanager
    async def snapshot(self, tournament_id: str) -> AsyncIterator[StoredTournament]:
        """For reading a tournament as of one moment, without waiting for its lock."""
        async with (
            self._database.connection() as connection,
            connection.transaction(isolation="repeatable_read"),
        ):
            row = await connection.fetchrow(_READ, checked_id(tournament_id, "tournament"))
            if row is None:
                raise _not_found(tournament_id)
            yield StoredTournament(connection, *row)

    @asynccontextmanager
    async def locked(self, tournament_id: str) -> AsyncIterator[StoredTournament]:
        """For changing a tournament. All that the block does is committed together."""
        async with self._database.transaction() as connection:
            if (row := await connection.fetchrow(f"{_READ} FOR UPDATE", tournament_id)) is None:
                raise _not_found(tournament_id)
            yield (stored := StoredTournament(connection, *row))
            await stored.save()

    @asynccontextmanager
    async def locked_if_due(self, tournament_id: str) -> AsyncIterator[StoredTournament | None]:
        """Like `locked`, but gives None if another replica holds the tournament, or has just done its work."""
        async with self._database.transaction() as connection:
            row = await connection.fetchrow(
                f"{_READ} AND due_ms <= {_NOW} FOR UPDATE SKIP LOCKED", tournament_id
            )
            yield (stored := None if row is None else StoredTournament(connection, *row))
            if stored is not None:
                await stored.save()

    async def due_within(self, milliseconds: int) -> dict[str, int]:
        """How many milliseconds each has to go, soonest first."""
        return {row[0]: row[1] for row in await self._database.rows(_DUE, milliseconds)}

    async def page(
        self, filter: "pb.TournamentFilter.ValueType", caller: Caller, page: Page
    ) -> tuple[list[pb.Tournament], str]:
        if filter not in _LISTS:
            raise Refusal(Reason.BAD_REQUEST, f"There is no list of tournaments with the number {filter}.")
        rows = await self._database.rows(_LISTS[filter], caller.player_id, page.number, page.id, page.limit)
        rows, token = page.cut(rows, lambda row: (row[1], row[2]))
        return [pb.Tournament.FromString(row[0]) for row in rows], token

    async def organised_by(self, caller: Caller) -> tuple[int, int]:
        """Counts the open and running tournaments of a player, and of their address."""
        [(by_player, by_address)] = await self._database.rows(_ORGANISED, caller.player_id, caller.address)
        return by_player, by_address

    async def entered_by(self, player_id: str) -> int:
        query = f"SELECT count(*) FROM tournament.tournaments WHERE {_STILL_IN}"
        return int(await self._database.value(query, player_id))

    async def void_count(self) -> int | None:
        """None on a server that has never paired a round."""
        count: int | None = await self._database.value(_VOID_COUNT)
        return count

    async def counting_any_of(self, game_ids: Sequence[str]) -> list[str]:
        """The tournaments that hold any of these games, and have not marked it as voided."""
        return [row[0] for row in await self._database.rows(_UNMARKED, game_ids)]

    async def measure(self) -> dict[Measure, float]:
        [row] = await self._database.rows(_MEASURES)
        return dict(zip((_RUNNING, _OVERDUE), row, strict=True))


def _not_found(tournament_id: str) -> Refusal:
    return Refusal(Reason.TOURNAMENT_NOT_FOUND, f"There is no tournament {tournament_id}.")
