"""What can be asked of a game."""

from typing import NamedTuple, TypeAlias

from t3hex.log.events import Terms
from t3hex.rules import Side


class Start(NamedTuple):
    terms: Terms


class Move(NamedTuple):
    """`ply` counts from 1, and `move` is as the player typed it."""

    side: Side
    ply: int
    move: str


class Resign(NamedTuple):
    side: Side


class ClaimTimeout(NamedTuple):
    pass


Command: TypeAlias = Start | Move | Resign | ClaimTimeout
