"""Dice Hex: dice order each turn, and the centre may be taken only to win."""

from t3hex.refusals import IllegalMove, Reason
from t3hex.rules.board import SWAP, Board
from t3hex.rules.dice import leader
from t3hex.rules.offers import USUAL_BANKS, Offer
from t3hex.rules.position import Position, Variant
from t3hex.rules.sides import Side


class DiceHex(Variant):
    name = "dice"
    display_name = "Dice Hex"
    side_names = ("red", "blue")
    default_size = 7
    offers = (Offer(7, person_banks=USUAL_BANKS, zen_banks=(None, *USUAL_BANKS), rated=False),)
    has_dice = True

    def next_side(self, position: Position) -> Side | None:
        turns_played, mid_turn = divmod(len(position.moves), 2)
        if mid_turn:
            return position.movers[-1].other
        return leader(position.rolls[-1][-1]) if len(position.rolls) > turns_played else None

    def guarded_cell(self, board: Board) -> str:
        return board.cells[len(board.cells) // 2]

    def objection(self, position: Position, side: Side, move: str) -> IllegalMove | None:
        if move == SWAP:
            return IllegalMove(Reason.SWAP_NOT_ALLOWED, "There is no swap in Dice Hex.")
        if move == self.guarded_cell(position.board) and not position.wins(side, move):
            message = f"The centre, {move}, may be taken only by a move that wins at once."
            return IllegalMove(Reason.CENTRE_NOT_WINNING, message)
        return None


DICE = DiceHex()
