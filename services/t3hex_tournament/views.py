"""A tournament's standings and pairings, worked out once for each change however many people follow it."""

import asyncio
from bisect import bisect_left
from operator import attrgetter

from cachetools import TTLCache

from t3hex.refusals import Reason, Refusal
from t3hex.tournaments import Format, standings
from t3hex.tournaments.codec import encode_pairing
from t3hex.tournaments.knockout import eliminated
from t3hex.v1 import tournament_pb2 as pb
from t3hex_tournament.store import Store

_CACHED = 100
_CACHED_SECONDS = 5  # After a failover, a version's number can come again.


class Views:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._whole: TTLCache[str, tuple[int, pb.GetTournamentResponse]] = TTLCache(_CACHED, _CACHED_SECONDS)
        self._reading = asyncio.Lock()

    async def of(self, request: pb.GetTournamentRequest) -> pb.GetTournamentResponse:
        whole = await self._current(request.tournament_id)
        if request.all_rounds:
            return whole
        if not 0 <= request.round <= (paired := whole.tournament.round):
            raise Refusal(
                Reason.BAD_REQUEST, f"Round {request.round} has not been paired. The last is {paired}."
            )
        # A round's pairings lie together.
        start, end = (
            bisect_left(whole.pairings, (request.round or paired) + after, key=attrgetter("round"))
            for after in (0, 1)
        )
        return pb.GetTournamentResponse(
            tournament=whole.tournament, standings=whole.standings, pairings=whole.pairings[start:end]
        )

    async def _current(self, tournament_id: str) -> pb.GetTournamentResponse:
        version = await self._store.version(tournament_id)
        async with self._reading:
            cached = self._whole.get(tournament_id)
            if cached is None or cached[0] < version:
                cached = self._whole[tournament_id] = version, await self._read(tournament_id)
        return cached[1]

    async def _read(self, tournament_id: str) -> pb.GetTournamentResponse:
        async with self._store.snapshot(tournament_id) as stored:
            table, statuses = await stored.crosstable()
        for player_id in eliminated(table) if table.format is Format.KNOCKOUT else ():
            if statuses[player_id] != pb.ENTRY_STATUS_REMOVED:
                statuses[player_id] = pb.ENTRY_STATUS_ELIMINATED
        seeds = {player_id: seed for seed, player_id in enumerate(table.seeds, 1)}
        return pb.GetTournamentResponse(
            tournament=stored.tournament,
            standings=[
                pb.TournamentStanding(
                    **row._asdict(), seed=seeds[row.player_id], status=statuses[row.player_id]
                )
                for row in standings(table)
            ],
            pairings=map(encode_pairing, table.pairings),
        )
