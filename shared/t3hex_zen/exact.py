"""Perfect play of T-3 Hex, for boards small enough to solve on every move."""

from random import Random

from t3hex import SWAP, Position
from t3hex_zen.encoding import grid_of, mover, mover_first
from t3hex_zen.kernels.solver import NO_LIMIT, new_stack, quickest_wins, winning_cells
from t3hex_zen.tactics import blocks

LARGEST_SIZE = 4


def exact_move(position: Position, random: Random) -> str:
    """The quickest win if there is one, and otherwise the move that is hardest to answer."""
    cells, _ = _quickest_wins(position)
    if cells:
        return random.choice(list(position.board.named(cells)))
    if _swap_wins(position):
        return SWAP
    moves = blocks(position) or position.legal_moves
    ease = {move: _ease_of_answering(position.after(mover(position), move)) for move in moves}
    hardest = min(ease.values())
    return random.choice([move for move in moves if ease[move] == hardest])


def _quickest_wins(position: Position) -> tuple[int, int]:
    return quickest_wins(grid_of(position.board), *mover_first(position), new_stack())


def _swap_wins(position: Position) -> bool:
    return len(position.moves) == 1 and not _winning_cells(position.play(SWAP))


def _winning_cells(position: Position) -> int:
    grid = grid_of(position.board)
    own, other, side = mover_first(position)
    return winning_cells(grid, own, other, side, grid.everywhere ^ own ^ other, NO_LIMIT, new_stack())


def _ease_of_answering(position: Position) -> tuple[int, int]:
    """Few winning answers come first, then a long way to go. Openings ignore length, so that they vary."""
    answers = _winning_cells(position).bit_count() + _swap_wins(position)
    return answers, 0 if len(position.moves) == 1 else -_quickest_wins(position)[1]
