"""Writes the sentence that says what a player can learn from one move."""

from t3hex.analysis.outlooks import LOST, WON, Analysis
from t3hex.analysis.reviews import Judgement, ReviewedMove
from t3hex.rules import SWAP, Position
from t3hex.rules.offers import either

_MOST_NAMED = 3


def finishing_moves(position: Position, *, of_the_mover: bool = True) -> list[str]:
    """The empty cells that would complete a chain, for the side on turn or for the other."""
    if (mover := position.to_move) is None:
        return []
    side, empty = mover if of_the_mover else mover.other, ~(position.pieces[0] | position.pieces[1])
    return [cell for cell in position.board.named(empty) if position.wins(side, cell)]


def comment_on(move: ReviewedMove, before: Position, next_analysis: Analysis | None) -> str:
    """`next_analysis` is of the position that the move led to. Most moves need no comment."""
    if wins := finishing_moves(before):
        return "" if move.move in wins else f"{either(wins[:_MOST_NAMED])} would have won at once."
    if before.variant.has_dice:
        return ""
    replies = [reply for reply, value in next_analysis.moves.items() if value == WON] if next_analysis else []
    if not (before.start or before.moves) and move.before == LOST:
        answer = f" Here the answer is {'to swap' if replies[0] == SWAP else replies[0]}." if replies else ""
        return f"No opening wins by force: a strong one is swapped, and a weak one is beaten.{answer}"
    threats = finishing_moves(before, of_the_mover=False)
    if len(threats) == 1 and move.move not in threats:
        return f"It does not block {threats[0]}, which wins at once."
    if move.before == WON and move.after == LOST:
        return f"It gives away a forced win{f': the reply {replies[0]} now wins' if replies else ''}."
    if move.judgement is Judgement.ALREADY_LOST:
        return "Every move loses here, unless the other side slips."
    return ""
