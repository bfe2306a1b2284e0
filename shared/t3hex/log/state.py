"""What a game's events add up to."""

from typing import NamedTuple

from t3hex.log.events import Instant, Outcome, Terms
from t3hex.rules import BySide, Position, Side
from t3hex.rules.sides import replaced


class State(NamedTuple):
    """`banks` stand as they did at `time`, the last event's, when the mover's clock began to run."""

    terms: Terms
    position: Position
    banks: BySide[int] | None
    start_time: Instant
    time: Instant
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
        limit = self.terms.move_limit
        return self.time + (limit if self.banks is None else min(limit, self.banks[mover]))

    def banks_at(self, time: int, mover: Side) -> BySide[int] | None:
        """The banks once the mover has thought until `time`."""
        if self.banks is None:
            return None
        return replaced(self.banks, mover, self.banks[mover] - (time - self.time))
