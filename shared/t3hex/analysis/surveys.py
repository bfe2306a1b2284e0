"""A verdict on every move of a position, with the connections that prove the verdicts."""

from typing import NamedTuple

from t3hex.analysis.outlooks import Analysis
from t3hex.rules import Side


class Connection(NamedTuple):
    """`side` joins its edges with `stones` and `cells`, even if the other side gets every other empty cell."""

    side: Side
    stones: tuple[str, ...]
    cells: tuple[str, ...]
    key: str | None = None
    """The one of `cells` to take first, if `side` is on turn and needs to."""


class Survey(NamedTuple):
    """`connections` has the position after each proven move. Dice Hex and the swap have no connections."""

    analysis: Analysis
    connection: Connection | None
    connections: dict[str, Connection]
