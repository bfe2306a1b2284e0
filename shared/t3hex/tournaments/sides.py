"""Balances the sides that each player gets, as chess balances colours."""

from collections.abc import Mapping, Sequence

from t3hex.rules import BySide
from t3hex.tournaments.crosstable import Ending, Pairing

MILD, STRONG, ABSOLUTE = 1, 2, 3


def side_due(player_id: str, history: Sequence[Pairing]) -> int:
    """How badly a player is due to join top and bottom, from -3 to 3. A negative number means left and right."""
    had = [1 if each.players[0] == player_id else -1 for each in history if each.ending is Ending.PLAYED]
    if abs(excess := sum(had)) > 1:
        return -ABSOLUTE if excess > 0 else ABSOLUTE
    if len(had) > 1 and had[-1] == had[-2]:
        return -had[-1] * ABSOLUTE
    return -excess * STRONG if excess else -had[-1] * MILD if had else 0


def seated(higher: str, lower: str, due: Mapping[str, int], board: int) -> BySide[str]:
    """The stronger claim wins, and then the higher rank. With no claims, the sides alternate down the boards."""
    claim = due[higher] - due[lower] or due[higher] or (-1) ** board
    return (higher, lower) if claim > 0 else (lower, higher)
