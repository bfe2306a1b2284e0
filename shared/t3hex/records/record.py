"""A game as a record holds it: the moves, who played them and how it ended."""

import re
from typing import NamedTuple

from t3hex.log.events import Outcome
from t3hex.records.limits import bad_record
from t3hex.rules import BySide, Position

# Controls, line separators, overrides of the writing direction, and what XML or UTF-8 cannot carry.
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Record(NamedTuple):
    """`position` is the final one, and `position.initial` the first. `outcome` is None while the game is unfinished."""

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


def require_ordinary_start(record: Record, form: str) -> None:
    """Refuses a set-up position, for a form of record that holds only moves."""
    if start := record.position.start:
        what = "set-up stones" if any(start.pieces) else "a set-up position, or White moving first"
        raise bad_record(f"{form} cannot hold {what}. Write the game as SGF.")


def plain(name: str) -> str:
    """Replaces the characters in a name that are unsafe to display with spaces."""
    return _NOT_TEXT.sub(" ", name).strip()
