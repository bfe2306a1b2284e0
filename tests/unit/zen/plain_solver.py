"""The judge for 4 × 4: plain minimax over every position. It shares nothing with the engine."""

from functools import cache

import numba
import numpy as np

from t3hex import Position, Side
from t3hex.rules import Board

CELLS = 16
UNSEEN = 127

TERNARY = np.array([int(f"{cells:b}", 3) for cells in range(1 << CELLS)])


@numba.njit
def _minimax(scores, chains, ternary, own, other, side):
    index = ternary[own] + 2 * ternary[other]
    if scores[side, index] == UNSEEN:
        best = -50
        if not chains[1 - side, other]:
            for cell in range(CELLS):
                if not (own | other) >> cell & 1:
                    reply = _minimax(scores, chains, ternary, other, own | 1 << cell, 1 - side)
                    best = max(best, -reply + np.sign(reply))
        scores[side, index] = best
    return scores[side, index]


@cache
def scores():
    """By mover and position: 50 less the plies to the end if the mover wins, the negative if it loses."""
    board = Board.of(4)
    chains = np.array([[board.joins(cells, side) for cells in range(1 << CELLS)] for side in Side])
    table = np.full((2, 3**CELLS), UNSEEN, np.int8)
    _minimax(table, chains, TERNARY, 0, 0, 0)
    for cell in range(CELLS):  # After a swap the Soldiers move with one piece fewer.
        _minimax(table, chains, TERNARY, 0, 1 << cell, 0)
    return table


def score(position: Position) -> int:
    """For the side whose turn it is, or would be, with the swap counted in."""
    if len(position.moves) < 2:
        return max(score_of(position, move) for move in position.legal_moves)
    side = len(position.moves) % 2
    return int(scores()[side, TERNARY[position.pieces[side]] + 2 * TERNARY[position.pieces[1 - side]]])


def score_of(position: Position, move: str) -> int:
    reply = score(position.after(position.to_move, move))
    return -reply + (1 if reply > 0 else -1)


def winning_moves(position: Position) -> list[str]:
    return [move for move in position.legal_moves if score_of(position, move) > 0]
