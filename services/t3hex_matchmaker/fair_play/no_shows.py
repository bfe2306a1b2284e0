"""Who failed to come to a game, and how long they must wait to seek again."""

from typing import Literal

from t3hex.log.codec import SIDE_CODES
from t3hex.log.views import position_in
from t3hex.rules import Side
from t3hex.times import instant
from t3hex.v1.events_pb2 import END_REASON_RESIGN, END_REASON_TIME
from t3hex.v1.game_pb2 import GAME_STATUS_ABORTED, Game

Attendance = Literal["came", "no_show", "excused"]

GAMES_JUDGED = 10
_FREE_NO_SHOWS = 2
_PATIENCE_MS = 15_000


def attendance(game: Game, side: Side) -> Attendance | None:
    """Returns None while the player may still come. To move once and let the time run out is a no-show too."""
    if (moves := position_in(game).movers.count(side)) > 1:
        return "came"
    if not game.HasField("outcome"):
        return None
    if _blamed(game) == SIDE_CODES[side]:
        return "no_show"
    return "came" if moves else "excused"


def wait_seconds(no_shows: int, first_wait: float) -> float:
    """`no_shows` is the count in the last `GAMES_JUDGED` games. The wait runs from the latest."""
    return first_wait * 2 ** (no_shows - _FREE_NO_SHOWS - 1) if no_shows > _FREE_NO_SHOWS else 0


def _blamed(game: Game) -> int:
    """The side that failed to play, or zero."""
    leaver: int = game.outcome.ended_by
    if game.outcome.reason == END_REASON_TIME:
        return leaver
    if game.status != GAME_STATUS_ABORTED or game.outcome.reason != END_REASON_RESIGN:
        return 0
    first_mover = SIDE_CODES[position_in(game).to_move]
    if (
        leaver != first_mover
        and not game.moves
        and instant(game.end_time) - instant(game.start_time) >= _PATIENCE_MS
    ):
        return first_mover  # The other player gave up waiting.
    return leaver
