"""Positions of T-3 Hex as the kernels of the frame see them."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from t3hex import Position, Side
from t3hex.rules import Board
from t3hex_zen.encoding import mover, word
from t3hex_zen.kernels.frame import SIZE


class Framed(NamedTuple):
    """The mover's pieces and the other side's, with the mover joining top and bottom."""

    own: int
    other: int


@cache
def frame_cells(board: Board, side: Side) -> dict[str, int]:
    """Where each cell lies in the side's view."""
    places = (divmod(index, board.size) for index in range(len(board.cells)))
    numbers = (column * SIZE + row if side else row * SIZE + column for row, column in places)
    return dict(zip(board.cells, numbers, strict=True))


@cache
def empty_board(size: int) -> Framed:
    """Beyond a smaller board, each side's pieces carry its edge on to the frame's."""
    below = (1 << SIZE * SIZE) - (1 << size * SIZE)
    beside = _set_of(row * SIZE + column for row in range(size) for column in range(size, SIZE))
    return Framed(word(below), word(beside))


def framed(position: Position) -> Framed:
    side, board = mover(position), position.board
    cells, start = frame_cells(board, side), empty_board(board.size)
    own, other = (
        _set_of(cells[cell] for cell in board.named(position.pieces[s])) for s in (side, side.other)
    )
    return Framed(start.own | word(own), start.other | word(other))


def _set_of(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
