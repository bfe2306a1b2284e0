"""A game as a record holds it: the moves, who played them and how it ended."""

import re
from typing import NamedTuple

from t3hex.log.events import Outcome
from t3hex.rules import BySide, Position

# Controls, line separators, overrides of the writing direction, and what XML or UTF-8 cannot carry.
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Record(NamedTuple):
    """`position` is the final one. `outcome` is None while the game is unfinished."""

    position: Position
    names: BySide[str] = ("", "")
    outcome: Outcome | None = None
    game_id: str = ""

    def positions(self) -> list[Position]:
        """The position at each ply from 0, each with the roll that follows it."""
        rolls = iter(self.position.rolls)
        positions = [self.position.initial.replay((), rolls)]
        for move in self.position.moves:
            positions.append(positions[-1].replay((move,), rolls))
        return positions


def plain(name: str) -> str:
    """Replaces the characters in a name that are unsafe to display with spaces."""
    return _NOT_TEXT.sub(" ", name).strip()
