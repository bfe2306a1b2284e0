"""Perfect play of T-3 Hex, for boards small enough to solve on every move."""

from collections.abc import Callable, Iterable
from functools import cache
from math import inf
from random import Random

from t3hex import SWAP, Position
from t3hex_zen.encoding import grid_of, mover, mover_first
from t3hex_zen.kernels.solver import NO_LIMIT, new_stack, quickest_wins, winning_cells
from t3hex_zen.openings import is_opening
from t3hex_zen.tactics import blocks

LARGEST_SIZE = 4


def exact_move(position: Position, random: Random) -> str:
    """The quickest win if there is one, and otherwise the move that is hardest to answer."""
    if is_opening(position) and not position.moves:
        return random.choice(_hardest_openings(position))
    cells, _ = _quickest_wins(position)
    if cells:
        return random.choice(list(position.board.named(cells)))
    if is_opening(position):
        return SWAP  # It hands the Soldiers the mirror image of this lost position.
    after = {move: position.after(mover(position), move) for move in blocks(position) or position.legal_moves}
    moves = _least(after, lambda move: _winning_answers(after[move]))
    return random.choice(_least(moves, lambda move: -_quickest_wins(after[move])[1]))


@cache
def _hardest_openings(start: Position) -> tuple[str, ...]:
    """Returns the openings with the fewest winning answers. Those that lose only to the obvious swap rank last."""
    return tuple(_least(start.legal_moves, lambda move: _winning_answers(start.play(move)) or inf))


def _least(moves: Iterable[str], measure: Callable[[str], float]) -> list[str]:
    measures = {move: measure(move) for move in moves}
    least = min(measures.values())
    return [move for move in measures if measures[move] == least]


def _quickest_wins(position: Position) -> tuple[int, int]:
    return quickest_wins(grid_of(position.board), *mover_first(position), new_stack())


def _winning_answers(position: Position) -> int:
    grid = grid_of(position.board)
    own, other, side = mover_first(position)
    empty = grid.everywhere ^ own ^ other
    return winning_cells(grid, own, other, side, empty, NO_LIMIT, new_stack()).bit_count()
