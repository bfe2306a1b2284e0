"""What a game's events add up to."""

from typing import NamedTuple

from t3hex.log.events import Instant, Outcome, Terms
from t3hex.rules import BySide, Position, Side


class State(NamedTuple):
    """`time` is the last event's. The mover's clock runs from `clock_start`, when `banks` stood as they do.

    A credit puts `clock_start` later. No time before `credited_to` can be credited, or credited again.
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
