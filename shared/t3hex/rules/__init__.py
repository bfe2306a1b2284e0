"""The rules of T-3 Hex and Dice Hex, as immutable values."""

from t3hex.rules.board import SWAP, Board
from t3hex.rules.dice import Roll, Throw
from t3hex.rules.offers import Offer, Zen
from t3hex.rules.position import Position, Variant
from t3hex.rules.sides import BySide, Side
from t3hex.rules.variants import DICE, T3, VARIANTS, variant_named

__all__ = [
    "DICE",
    "SWAP",
    "T3",
    "VARIANTS",
    "Board",
    "BySide",
    "Offer",
    "Position",
    "Roll",
    "Side",
    "Throw",
    "Variant",
    "Zen",
    "variant_named",
]
