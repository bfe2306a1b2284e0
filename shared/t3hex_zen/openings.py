"""The first two moves of T-3 Hex: where to open, and when to swap.

The prover finds these values, and for 8 × 8 the book holds their proofs. They agree with the solution published by
Henderson, Arneson and Hayward (2009).
"""

from functools import cache
from random import Random

import numpy as np

from t3hex import SWAP, Position, Zen
from t3hex.rules import Board
from t3hex_zen.book import shipped_book
from t3hex_zen.kernels.prover.frame import SIZE

_HARDEST = 4

# The top half of each board, with W where a first move wins if it is not swapped.
# The bottom half is the same, turned through half a circle.
_TOP_HALVES = {
    2: ". W",
    3: """
        . . W
         W W W
    """,
    4: """
        . . . W
         . . W .
    """,
    5: """
        . . . . W
         . W W W W
          . W W W .
    """,
    6: """
        . . . . . W
         . W W W W W
          W W W W W W
    """,
    7: """
        . . . . . . W
         . . W . W W W
          . W W W W W .
           W W W W W W W
    """,
    8: """
        . . . . . . . W
         . . . . . . W W
          . W W W W W W .
           . W W W W W W W
    """,
}


@cache
def winning_openings(board: Board) -> frozenset[str]:
    marks = _TOP_HALVES[board.size].split()
    marks += reversed(marks[: len(board.cells) - len(marks)])
    return frozenset(cell for cell, mark in zip(board.cells, marks, strict=True) if mark == "W")


@cache
def close_openings(board: Board) -> tuple[str, ...]:
    """Returns the cells on the border between winning and losing openings, where the swap is hardest to judge."""
    winning = winning_openings(board)
    return tuple(
        cell
        for cell in board.cells
        if any((neighbour in winning) != (cell in winning) for neighbour in board.neighbours(cell))
    )


def is_opening(position: Position) -> bool:
    """Whether the swap is still to be decided. A position that was set up has no swap."""
    return len(position.moves) < 2 and not (position.start or position.variant.has_dice)


@cache
def hardest_openings(board: Board) -> tuple[str, ...]:
    """On the book's board, the close openings with the longest proofs. On others, all the close ones.

    Half of them win and half lose, so that neither always nor never swapping is right.
    """
    if board.size != SIZE:
        return close_openings(board)
    entries = np.bincount(shipped_book().entries["opening"], minlength=len(board.cells))
    lengths = dict(zip(board.cells, entries + entries[::-1], strict=True))
    longest = sorted(close_openings(board), key=lambda cell: -lengths[cell])
    winning = [cell for cell in longest if cell in winning_openings(board)]
    return (*winning[:_HARDEST], *[cell for cell in longest if cell not in winning][:_HARDEST])


def opening_move(position: Position, level: Zen, random: Random) -> str | None:
    if not position.moves:
        return random.choice((hardest_openings if level is Zen.MASTER else close_openings)(position.board))
    if len(position.moves) == 1 and position.moves[0] in winning_openings(position.board):
        return SWAP
    return None
