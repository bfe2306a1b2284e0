"""The boards that Zen supports, and its default thinking times."""

from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Side, Variant

T3_SIZES = range(2, 9)
DICE_SIZE = 7
ANALYSIS_SECONDS = 1
REVIEW_SECONDS = 0.25
"""The thinking time for each move of a review."""


def analysed_sizes(variant: Variant) -> range:
    return range(DICE_SIZE, DICE_SIZE + 1) if variant.has_dice else T3_SIZES


def require_in_scope(variant: Variant, size: int) -> None:
    if variant.has_dice and size != DICE_SIZE:
        message = f"Zen knows {variant.display_name} on {DICE_SIZE} × {DICE_SIZE}, not {size} × {size}."
        raise Refusal(Reason.BOARD_NOT_OFFERED, message)
    if size not in T3_SIZES:
        message = f"Zen knows boards from {T3_SIZES[0]} to {T3_SIZES[-1]} cells wide, not {size}."
        raise Refusal(Reason.BOARD_NOT_OFFERED, message)


def require_mover(position: Position) -> Side:
    if position.winner is not None:
        raise Refusal(Reason.GAME_OVER, "There is nothing to analyse: a chain is complete.")
    if (side := position.to_move) is None:
        raise Refusal(Reason.NOT_YOUR_TURN, "A roll is due. Give it, so that someone is on turn.")
    return side
