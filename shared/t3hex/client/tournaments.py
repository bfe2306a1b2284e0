"""The calls on tournaments: those that a player and an operator both make, and those of an entrant."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Literal
from uuid import uuid4

from t3hex.client.games import Game
from t3hex.client.lookups import Lookups
from t3hex.client.session import PAGE_SIZE, Session
from t3hex.exports.tournaments import write_tournament
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import Variant
from t3hex.setups import asked_setup
from t3hex.times import duration, instant, stamp
from t3hex.tournaments import Format
from t3hex.tournaments.codec import FORMAT_CODES
from t3hex.v1 import tournament_pb2 as pb
from t3hex.v1.game_pb2 import ListLiveGamesRequest
from t3hex.v1.tournament_pb2_grpc import TournamentServiceStub

_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 1.5  # As for a subscription through the gateway.
_CHECK_SECONDS = 2
_LOGS_AT_ONCE = 16
_FILTERS = {
    "current": pb.TOURNAMENT_FILTER_UNSPECIFIED,
    "finished": pb.TOURNAMENT_FILTER_FINISHED,
    "entered": pb.TOURNAMENT_FILTER_ENTERED,
    "own": pb.TOURNAMENT_FILTER_OWN,
}


class TournamentCalls(Lookups):
    async def create_tournament(
        self,
        name: str,
        format: Format | str = Format.SWISS,
        *,
        variant: Variant | str = "t3",
        size: int | None = None,
        minutes: float | None = None,
        move_seconds: float | None = None,
        rounds: int | None = None,
        start: datetime | None = None,
        pause_seconds: float | None = None,
        max_players: int | None = None,
        rated: bool = False,
        unlisted: bool = False,
    ) -> pb.Tournament:
        """`format` is "swiss", "round_robin" or "knockout". Without `start`, it waits for `start_tournament`."""
        if format not in FORMAT_CODES:
            raise Refusal(Reason.BAD_REQUEST, f"The formats are {', '.join(Format)}, not {quoted(format)}.")
        if not all(abs(number or 0) < 2**31 for number in (rounds, pause_seconds, max_players)):
            raise Refusal(
                Reason.BAD_REQUEST, "The rounds, the pause or the number of players is out of range."
            )
        terms = pb.TournamentTerms(
            name=name,
            format=FORMAT_CODES[Format(format)],
            setup=asked_setup(variant, size, minutes, move_seconds),
            round_count=rounds or 0,
            start_time=stamp(start),
            pause=duration(None if pause_seconds is None else round(pause_seconds * 1000)),
            max_players=max_players or 0,
            rated=rated,
            unlisted=unlisted,
        )
        request = pb.CreateTournamentRequest(request_id=str(uuid4()), terms=terms)
        return (await self._calls.unary(self._tournaments.CreateTournament, request)).tournament

    async def start_tournament(self, tournament_id: str) -> pb.Tournament:
        request = pb.StartTournamentRequest(tournament_id=tournament_id)
        return (await self._calls.unary(self._tournaments.StartTournament, request)).tournament

    async def cancel_tournament(self, tournament_id: str) -> pb.Tournament:
        request = pb.CancelTournamentRequest(tournament_id=tournament_id)
        return (await self._calls.unary(self._tournaments.CancelTournament, request)).tournament

    async def withdraw(self, tournament_id: str, player_id: str = "") -> pb.Tournament:
        """Takes you out of a tournament's later rounds. Its organiser may name another player, to remove them."""
        request = pb.WithdrawFromTournamentRequest(tournament_id=tournament_id, player_id=player_id)
        return (await self._calls.unary(self._tournaments.WithdrawFromTournament, request)).tournament

    async def tournament(
        self, tournament_id: str, *, round: int = 0, all_rounds: bool = False
    ) -> pb.GetTournamentResponse:
        """Returns the `tournament`, its `standings`, and the `pairings` of one round, by default the latest."""
        request = pb.GetTournamentRequest(tournament_id=tournament_id, round=round, all_rounds=all_rounds)
        return await self._calls.unary(self._tournaments.GetTournament, request)

    async def tournaments(
        self, which: Literal["current", "finished", "entered", "own"] = "current"
    ) -> AsyncGenerator[pb.Tournament]:
        """Newest first. "entered" is those that you are still in, and "own" all that you have entered or organised."""
        request = pb.ListTournamentsRequest(filter=_FILTERS[which], page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._tournaments.ListTournaments, request):
            for tournament in page.tournaments:
                yield tournament

    async def follow_tournament(self, tournament_id: str) -> AsyncGenerator[pb.GetTournamentResponse]:
        """Yields what `tournament` returns, now and after each change, until it is finished or cancelled."""
        last, pause = None, _FIRST_PAUSE
        while True:
            if (view := await self.tournament(tournament_id)) != last:
                yield (last := view)
            if view.tournament.HasField("end_time"):
                return
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def export_tournament(self, tournament_id: str) -> AsyncGenerator[str]:
        """Yields the text of a file: a line with the pairings and standings, and then each decided game's log."""
        yield write_tournament(view := await self.tournament(tournament_id, all_rounds=True))
        game_ids = [pairing.game_id for pairing in view.pairings if pairing.game_id and pairing.ending]
        for start in range(0, len(game_ids), _LOGS_AT_ONCE):
            for log in await asyncio.gather(*map(self.export_log, game_ids[start : start + _LOGS_AT_ONCE])):
                yield log

    @cached_property
    def _tournaments(self) -> TournamentServiceStub:
        return TournamentServiceStub(self._connection.channel)


class EntrantCalls(Session, TournamentCalls):
    async def join_tournament(self, tournament_id: str) -> pb.Tournament:
        """Enters a tournament, or returns to it after a withdrawal or a no-show."""
        request = pb.JoinTournamentRequest(tournament_id=tournament_id)
        return (await self._calls.unary(self._tournaments.JoinTournament, request)).tournament

    async def tournament_games(self, tournament_id: str) -> AsyncGenerator[Game]:
        """Yields each of your games in a tournament once, as it starts. Ends when it is over or you are out of it.

        The games come from `game`, so none is missed while the tournament service is away.
        """
        await self._calls.retried(self._identity.authorise)
        seen: set[tuple[str, int]] = set()
        pause = _FIRST_PAUSE
        while True:
            request = ListLiveGamesRequest(player_id=self._identity.player_id)
            live = {
                (game.game_id, instant(game.start_time)): game
                async for page in self._calls.pages(self._games.ListLiveGames, request)
                for game in page.games
                if game.tournament.tournament_id == tournament_id
            }
            for game in (live[key] for key in live.keys() - seen):
                yield Game(game, self._identity.player_id)
                pause = _FIRST_PAUSE
            seen = set(live)
            if not (live or await self._may_be_in(tournament_id)):
                return
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _may_be_in(self, tournament_id: str) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CHECK_SECONDS):
                return tournament_id in [each.tournament_id async for each in self.tournaments("entered")]
        return True
