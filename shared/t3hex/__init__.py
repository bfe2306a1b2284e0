"""Hex as a library: the rules here, the game log in `t3hex.log`, and the SDK in `t3hex.client`."""

from t3hex.refusals import IllegalMove, Reason, Refusal, UnreadableMove
from t3hex.rules import DICE, SWAP, T3, Position, Side, Zen

__all__ = [
    "DICE",
    "SWAP",
    "T3",
    "IllegalMove",
    "Position",
    "Reason",
    "Refusal",
    "Side",
    "UnreadableMove",
    "Zen",
]
