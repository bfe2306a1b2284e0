"""What can be asked of a game."""

from typing import NamedTuple, TypeAlias, final

from t3hex.log.events import Terms
from t3hex.rules import Side


@final
class Start(NamedTuple):
    terms: Terms


@final
class Move(NamedTuple):
    """`ply` counts from 1, and `move` is as the player typed it."""

    side: Side
    ply: int
    move: str


@final
class Resign(NamedTuple):
    side: Side


@final
class ClaimTimeout(NamedTuple):
    pass


@final
class Credit(NamedTuple):
    """The platform could not take moves from `start` to `end`, a time to reconnect included."""

    start: int
    end: int


@final
class Abort(NamedTuple):
    pass


Command: TypeAlias = Start | Move | Resign | ClaimTimeout | Credit | Abort
