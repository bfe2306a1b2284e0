"""The first two moves of T-3 Hex: where to open, and when to swap.

The prover finds the values up to 7 × 7. Those for 8 × 8 are the solution published by Henderson, Arneson and
Hayward (2009), as the benzene project records it.
"""

from functools import cache
from random import Random

from t3hex import SWAP, Position
from t3hex.rules import Board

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


def book_move(position: Position, random: Random) -> str | None:
    if not position.moves:
        return random.choice(close_openings(position.board))
    if len(position.moves) == 1 and position.moves[0] in winning_openings(position.board):
        return SWAP
    return None
