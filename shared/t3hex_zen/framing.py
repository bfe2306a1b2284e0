"""Converts positions to the 8 × 8 frame that the prover's kernels use (see `kernels/prover/frame.py`)."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from t3hex import Position, Side
from t3hex.rules import Board
from t3hex_zen.encoding import mover, word
from t3hex_zen.kernels.prover.frame import SIZE


class Framed(NamedTuple):
    """The mover's pieces and the other side's, with the mover joining top and bottom."""

    own: int
    other: int


@cache
def frame_cells(board: Board, side: Side) -> dict[str, int]:
    """Maps each cell to its index in the frame, from this side's view."""
    places = (divmod(index, board.size) for index in range(len(board.cells)))
    numbers = (column * SIZE + row if side else row * SIZE + column for row, column in places)
    return dict(zip(board.cells, numbers, strict=True))


@cache
def empty_board(size: int) -> Framed:
    """Returns the frame for an empty board. Pieces fill the unused cells, extending each side's edge."""
    below = (1 << SIZE * SIZE) - (1 << size * SIZE)
    beside = _set_of(row * SIZE + column for row in range(size) for column in range(size, SIZE))
    return Framed(word(below), word(beside))


def framed(position: Position, side: Side | None = None) -> Framed:
    """The position from a side's view: by default, the mover's."""
    side, board = mover(position) if side is None else side, position.board
    cells, start = frame_cells(board, side), empty_board(board.size)
    own, other = (
        _set_of(cells[cell] for cell in board.named(position.pieces[s])) for s in (side, side.other)
    )
    return Framed(start.own | word(own), start.other | word(other))


def _set_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
