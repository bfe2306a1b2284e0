"""The judge for the frame's pruning rules: every way to play out a position with few empty cells.

It shares nothing with the engine. The player in question joins top and bottom.
"""

from random import Random

import numba
import numpy as np

from t3hex import Side
from t3hex.rules import Board
from t3hex_zen.encoding import word

FRAME = Board.of(8)
EDGES = tuple(map(word, FRAME.edges[Side.TOP_BOTTOM]))


def cells_of(cells: int) -> list[int]:
    return [cell for cell in range(64) if int(cells) >> cell & 1]


@numba.njit
def _joins(pieces, near, far):
    seen, stack, size = np.zeros(64, np.bool_), np.empty(64, np.int64), 0
    for cell in range(64):
        if (pieces & near) >> cell & 1:
            seen[cell], stack[size], size = True, cell, size + 1
    while size:
        size -= 1
        row, column = divmod(stack[size], 8)
        if far >> stack[size] & 1:
            return True
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0), (-1, 1), (1, -1)):
            cell = (row + down) * 8 + column + right
            if 0 <= row + down < 8 and 0 <= column + right < 8 and pieces >> cell & 1 and not seen[cell]:
                seen[cell], stack[size], size = True, cell, size + 1
    return False


@numba.njit
def _endings(own, empty, near, far):
    endings = np.empty(1 << len(empty), np.bool_)
    for share in range(len(endings)):
        pieces = own
        for index in range(len(empty)):
            pieces |= (share >> index & 1) << empty[index]
        endings[share] = _joins(pieces, near, far)
    return endings


@numba.njit
def _minimax(endings, known, ours, theirs, code, to_move):
    everything = len(endings) - 1
    if endings[ours] or not endings[everything ^ theirs]:
        return endings[ours]
    if not known[code]:
        wins, bit, digit = not to_move, 1, 1
        while bit <= everything and wins != to_move:
            if not (ours | theirs) & bit:
                if to_move:
                    wins = _minimax(endings, known, ours | bit, theirs, code + digit, not to_move)
                else:
                    wins = _minimax(endings, known, ours, theirs | bit, code + 2 * digit, not to_move)
            bit, digit = bit * 2, digit * 3
        known[code] = 1 + wins
    return known[code] == 2


def endings(own: int, empty: int, ends: tuple[int, int] = EDGES) -> np.ndarray:
    """Whether the player has a chain, for each share of the empty cells. The other player has all the rest."""
    return _endings(int(own), np.array(cells_of(empty), np.int64), *ends)


def wins(own: int, empty: int, *, to_move: bool, ends: tuple[int, int] = EDGES) -> bool:
    known = np.zeros(3 ** len(cells_of(empty)), np.int8)
    return bool(_minimax(endings(own, empty, ends), known, 0, 0, 0, to_move))


def contested_position(random: Random, empties: int) -> tuple[int, int]:
    """Two players' pieces, with no chain. The empty cells huddle, so that they bear on one another."""
    while True:
        empty = 1 << random.randrange(64)
        while empty.bit_count() < empties:
            near = FRAME.spread(empty) if random.random() < 0.8 else FRAME.everywhere
            empty |= 1 << random.choice(cells_of(near ^ empty))
        for _ in range(20):
            own = random.getrandbits(64) & ~empty
            if not FRAME.joins(own, Side.TOP_BOTTOM) and FRAME.joins(own | empty, Side.TOP_BOTTOM):
                return word(own), word(FRAME.everywhere ^ own ^ empty)
