"""A game with each move judged."""

from enum import StrEnum
from typing import NamedTuple

from t3hex.analysis.outlooks import Outlook
from t3hex.rules import Side


class Judgement(StrEnum):
    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"
    ALREADY_LOST = "already_lost"


class ReviewedMove(NamedTuple):
    """One judged move, with the chances of the side that made it. `after` excludes any roll that follows."""

    ply: int
    side: Side
    move: str
    judgement: Judgement
    before: Outlook
    after: Outlook
    better_moves: dict[str, Outlook]
    luck: float = 0.0
    """How much the roll just before this move changed the mover's chance."""
    comment: str = ""
    """What there is to learn from the move, as a sentence."""

    @property
    def top_bottom_chance(self) -> float:
        return (self.after.opposite if self.side else self.after).chance


class LossCause(StrEnum):
    MOVE = "move"
    ROLL = "roll"
    NEVER_AHEAD = "never_ahead"
    ENDED_AHEAD = "ended_ahead"


class Loss(NamedTuple):
    """`ply` is the move that lost the game, or the move after the roll that did."""

    cause: LossCause
    proven: bool
    ply: int | None = None


class Review(NamedTuple):
    """`winner` and `loss` are None for a game that was aborted or has not ended."""

    moves: tuple[ReviewedMove, ...]
    winner: Side | None
    loss: Loss | None
    summary: str

    @property
    def retry_ply(self) -> int | None:
        """The move to try again from: the one that lost the game, or else the loser's first."""
        if self.winner is None or self.loss is None:
            return None
        own = [move.ply for move in self.moves if move.side is not self.winner]
        if self.loss.cause is LossCause.ENDED_AHEAD:
            return max(own, default=None)
        return min((ply for ply in own if ply >= (self.loss.ply or 0)), default=max(own, default=None))
