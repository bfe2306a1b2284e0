"""Follows the games from the pools, and says who may seek another."""

import asyncio
import math

from t3hex.log.codec import SIDES_BY_CODE
from t3hex.refusals import Reason, Refusal
from t3hex.rules.sides import SIDES
from t3hex.times import instant
from t3hex.v1.events_pb2 import END_REASON_OPERATOR, Outcome
from t3hex.v1.game_pb2 import Game, Seat
from t3hex_matchmaker.fair_play.no_shows import GAMES_JUDGED, Attendance, attendance, wait_seconds
from t3hex_matchmaker.fair_play.seats import Seats, Unsettled
from t3hex_matchmaker.games import Games
from t3hex_matchmaker.seeks import Seek, is_rated, setup_of
from t3hex_runtime.loops import forever, wait_and_clear

_LOOKS_AT_ONCE = 16
_BUSY_SECONDS, _IDLE_SECONDS = 1, 4
_MOST_AWAITED = 2
# Whose no-shows they are, and how many count. An address's games among its own players can be staged in seconds
# to lock its newcomers out, so the wait for those stays short.
_WAITS = (
    ("You have", GAMES_JUDGED),
    ("Players at your address have", GAMES_JUDGED),
    ("Players at your address have", 5),
)


class Conduct:
    """With a `first_wait` of zero, no-shows cost nothing."""

    def __init__(self, seats: Seats, games: Games, first_wait: float) -> None:
        self.matched = asyncio.Event()
        self.minds_no_shows = first_wait > 0
        self._seats = seats
        self._games = games
        self._first_wait = first_wait

    async def require_may_seek(self, seek: Seek) -> None:
        """Call it once the seek has replaced the player's last, so that no other pairing of theirs can follow."""
        games = [
            await self._look_at(each) for each in await self._seats.unsettled(seek.player_id, seek.seek_id)
        ]
        live = [game for game in games if not game.HasField("outcome")]
        if any(map(is_rated, seek.pools)):
            require_none_rated(live)
        if not self.minds_no_shows:
            return
        awaited = [game for game in live if _attendances(game)[seek.player_id] is None]
        if len(awaited) >= _MOST_AWAITED:
            message = "Other games are waiting for your first moves. Play those before you seek another."
            raise Refusal(Reason.NO_SHOW_WAIT, message, {"game_id": awaited[0].game_id})
        no_shows = await self._seats.no_shows(seek.player_id, seek.address)
        for (who, most), (total, ago) in zip(_WAITS, no_shows, strict=True):
            if (seconds := math.ceil(wait_seconds(min(total, most), self._first_wait) - (ago or 0))) > 0:
                span = f"{math.ceil(seconds / 60)} min" if seconds >= 60 else f"{seconds} s"
                message = f"{who} left several games without playing. Seek again in {span}, or play Zen or a friend."
                raise Refusal(Reason.NO_SHOW_WAIT, message, {"wait_seconds": str(seconds)})

    async def run(self) -> None:
        await forever(self._look_at_awaited_games, pause=_BUSY_SECONDS)

    async def _look_at_awaited_games(self) -> None:
        due = await self._seats.take_due()
        for start in range(0, len(due), _LOOKS_AT_ONCE):
            await asyncio.gather(*map(self._look_at, due[start : start + _LOOKS_AT_ONCE]))
        if not due:
            await wait_and_clear(self.matched, _IDLE_SECONDS - _BUSY_SECONDS)

    async def _look_at(self, unsettled: Unsettled) -> Game:
        """Stores what a game shows so far. It starts the game if neither player's call lived to do so."""
        match, game_id = unsettled
        try:
            game = await self._games.current(game_id or (await self._games.start(match)).game_id)
        except Refusal as refusal:
            if refusal.reason not in (Reason.GAME_NOT_FOUND, Reason.SERVER_FAULT):
                raise
            game = _lost_game(unsettled)
        end_time = instant(game.end_time) if game.HasField("outcome") else None
        winner = SIDES_BY_CODE.get(game.outcome.winner)
        for side, (player_id, came) in zip(SIDES, _attendances(game).items(), strict=True):
            won = None if winner is None else winner is side
            await self._seats.settle(match.match_id, player_id, game.game_id, came, end_time, won)
        return game


def require_none_rated(live: list[Game]) -> None:
    for game in live:
        if game.rated:
            message = "You are in a rated game. Finish it before you seek another."
            raise Refusal(Reason.IN_RATED_GAME, message, {"game_id": game.game_id})


def _attendances(game: Game) -> dict[str, Attendance | None]:
    seats = game.top_bottom, game.left_right
    return {seats[side].player_id: attendance(game, side) for side in SIDES}


def _lost_game(unsettled: Unsettled) -> Game:
    """A game whose log is gone or damaged counts as aborted through nobody's fault."""
    match, setup = unsettled.match, setup_of(unsettled.match.pool)
    return Game(
        game_id=unsettled.game_id or "",
        variant=setup.variant.name,
        size=setup.size,
        top_bottom=Seat(player_id=match.player_id),
        left_right=Seat(player_id=match.opponent_id),
        outcome=Outcome(reason=END_REASON_OPERATOR),
    )
