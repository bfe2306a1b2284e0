"""The commands that a game accepts."""

from dataclasses import dataclass
from typing import TypeAlias

from t3hex.log.events import Terms
from t3hex.rules import Side


@dataclass(frozen=True, slots=True)
class Start:
    terms: Terms


@dataclass(frozen=True, slots=True)
class Move:
    """`ply` counts from 1, and `move` is as the player typed it."""

    side: Side
    ply: int
    move: str


@dataclass(frozen=True, slots=True)
class Resign:
    """With `abort_only`, it is refused if the side has moved."""

    side: Side
    abort_only: bool = False


@dataclass(frozen=True, slots=True)
class ClaimTimeout:
    """Ends the game if the mover's deadline has passed."""


@dataclass(frozen=True, slots=True)
class Credit:
    """Gives the mover back the time from `start` to `end`: an outage, plus time to reconnect."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Abort:
    """An operator ends the game with no winner."""


Command: TypeAlias = Start | Move | Resign | ClaimTimeout | Credit | Abort
