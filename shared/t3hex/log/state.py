"""The state of a game, folded from its events."""

from typing import NamedTuple

from t3hex.log.events import Instant, Outcome, Terms
from t3hex.rules import BySide, Position, Side


class State(NamedTuple):
    """`time` is the time of the last event. `banks` are as of `clock_start`, when the mover's clock started.

    A credit moves `clock_start` later. Only time after `credited_to` can still be credited.
    """

    terms: Terms
    position: Position
    banks: BySide[int] | None
    start_time: Instant
    time: Instant
    clock_start: int
    credited_to: int
    outcome: Outcome | None = None

    @property
    def to_move(self) -> Side | None:
        return self.position.to_move if self.outcome is None else None

    @property
    def settled(self) -> bool:
        """False between events that are committed together, such as a winning move and the end."""
        return self.outcome is not None or self.position.to_move is not None

    @property
    def moves_ratings(self) -> bool:
        """Whether the game is rated, and has ended with a winner."""
        return self.terms.rated and self.outcome is not None and self.outcome.winner is not None

    @property
    def next_ply(self) -> int:
        return len(self.position.moves) + 1

    def deadline(self, mover: Side) -> int:
        """The last instant at which the mover's move may arrive."""
        limit, banks = self.terms.move_limit, self.banks
        return self.clock_start + (limit if banks is None or limit < banks[mover] else banks[mover])

    def banks_at(self, time: int, mover: Side) -> BySide[int] | None:
        """The banks once the mover has thought until `time`."""
        banks, spent = self.banks, time - self.clock_start
        if banks is None or spent < 0:
            return banks
        return (banks[0], banks[1] - spent) if mover else (banks[0] - spent, banks[1])
