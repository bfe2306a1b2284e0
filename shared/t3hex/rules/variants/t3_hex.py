"""T-3 Hex: the sides alternate, and the second may swap."""

from t3hex.refusals import IllegalMove, Reason
from t3hex.rules.board import SWAP
from t3hex.rules.offers import USUAL_BANKS, Offer
from t3hex.rules.position import Position, Variant
from t3hex.rules.sides import SIDES, Side


class T3Hex(Variant):
    name = "t3"
    display_name = "T-3 Hex"
    side_names = ("soldiers", "t3rminators")
    default_size = 6
    offers = (
        Offer(4, person_banks=(), zen_banks=(None,), rated=False),
        Offer(6, person_banks=USUAL_BANKS, zen_banks=(None, *USUAL_BANKS), rated=True),
        Offer(8, person_banks=USUAL_BANKS, zen_banks=USUAL_BANKS, rated=True),
    )
    chosen_sizes = range(5, 20)

    def next_side(self, position: Position) -> Side:
        start = position.start
        return SIDES[(len(position.moves) + (start.to_move if start else 0)) % 2]

    def objection(self, position: Position, side: Side, move: str) -> IllegalMove | None:
        if move != SWAP:
            return None
        if position.start:
            return IllegalMove(Reason.SWAP_NOT_ALLOWED, "There is no swap in a position that was set up.")
        if len(position.moves) != 1:
            message = "Only the T3rminators may swap, and only as their first move."
            return IllegalMove(Reason.SWAP_NOT_ALLOWED, message)
        return None


T3 = T3Hex()
