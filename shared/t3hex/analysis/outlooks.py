"""Winning chances for a position and its moves."""

from typing import NamedTuple

_MARGIN = 0.001
"""An estimate stays this far from 0 and 1, which are kept for proofs."""


class Outlook(NamedTuple):
    """One side's chance of winning. It is exactly 1.0 or 0.0 when proven."""

    chance: float
    proven: bool

    @staticmethod
    def estimate(chance: float) -> "Outlook":
        return Outlook(min(max(chance, _MARGIN), 1 - _MARGIN), False)

    @property
    def opposite(self) -> "Outlook":
        """The same outlook from the other side's view."""
        return Outlook(1 - self.chance, self.proven)

    def __str__(self) -> str:
        if self.proven:
            return "proven win" if self.chance else "proven loss"
        return f"{min(max(self.chance, 0.01), 0.99):.0%}"


WON = Outlook(1.0, True)
LOST = Outlook(0.0, True)


class Analysis(NamedTuple):
    """The chances of the side on turn. `moves` has the best first, and may omit moves that were not searched."""

    outlook: Outlook
    moves: dict[str, Outlook]
