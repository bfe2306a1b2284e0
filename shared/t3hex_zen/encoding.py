"""Boards and positions in the form that the kernels take."""

from functools import cache

import numpy as np

from t3hex import Position, Side
from t3hex.rules import Board
from t3hex_zen.kernels.bitboard import Grid
from t3hex_zen.kernels.playout import Model

_AROUND = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))


def word(cells: int) -> int:
    """Converts a set of cells from the rules to a signed 64-bit word."""
    return cells - (cells >> 63 << 64)


def mover(position: Position) -> Side:
    if (side := position.to_move) is None:
        raise ValueError(f"Nobody is to move in {position!r}: the game is over, or a roll is due.")
    return side


def mover_first(position: Position) -> tuple[int, int, int]:
    """The mover's pieces, the other side's pieces, and the mover."""
    side = mover(position)
    return word(position.pieces[side]), word(position.pieces[side.other]), int(side)


@cache
def grid_of(board: Board) -> Grid:
    (top, bottom), (left, right) = board.edges
    return Grid(board.size, *map(word, (board.everywhere, top, bottom, left, right)))


@cache
def model_of(board: Board, *, dice: bool, closed_centre: bool) -> Model:
    ends, gaps = np.zeros((2, 2, 64, len(_AROUND)), np.int64)
    for side, cell, direction in np.ndindex(2, len(board.cells), len(_AROUND)):
        ends[side, cell, direction], gaps[side, cell, direction] = _bridge(board.size, side, cell, direction)
    ends.flags.writeable = gaps.flags.writeable = False
    centre = 1 << len(board.cells) // 2 if closed_centre else 0
    return Model(grid_of(board), centre, dice, ends, gaps)


def _bridge(size: int, side: int, cell: int, direction: int) -> tuple[int, int]:
    """The ends and other gap of the bridge over a cell and its neighbour. One end may be an edge."""
    row, column = divmod(cell, size)
    bits = []
    for turn in (-1, 0, 1):
        right, down = _AROUND[(direction + turn) % len(_AROUND)]
        row_fits, column_fits = 0 <= row + down < size, 0 <= column + right < size
        beyond_own_edge = row_fits if side == Side.LEFT_RIGHT else column_fits
        if row_fits and column_fits:
            bits.append(1 << cell + down * size + right)
        elif turn and beyond_own_edge:
            bits.append(0)
        else:
            return 0, 0
    return word(bits[0] | bits[2]), word(bits[1])
