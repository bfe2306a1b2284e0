"""One quick game from a position to the end: random moves, except where a bridge is at stake."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.bitboard import Grid, first_cell, joins
from t3hex_zen.kernels.compiling import int64, part


class Model(NamedTuple):
    """The board and rules, in the form that the search uses."""

    grid: Grid
    centre: int
    """The cell that only a finishing move may take, if there is one."""
    dice: bool
    """Whether chance picks who leads each turn."""
    bridge_ends: NDArray[np.int64]
    """By side, cell and direction: the pieces that make a bridge over that cell and its neighbour."""
    bridge_gaps: NDArray[np.int64]
    """By side, cell and direction: that neighbour, or no cell."""


class Scratch(NamedTuple):
    """Working memory for playouts."""

    random: NDArray[np.int64]
    cells: NDArray[np.int64]
    held: NDArray[np.int64]
    """By step and side: the pieces that the side held when it last had the move."""

    @staticmethod
    def seeded(seed: int) -> "Scratch":
        return Scratch(np.array([seed | 1], np.int64), np.empty(64, np.int64), np.empty((65, 2), np.int64))


@part
def _shuffled(state: int) -> int:
    """One step of Marsaglia's xorshift generator."""
    state ^= state << 13
    state ^= state >> 7 & (1 << 57) - 1
    return state ^ state << 17


@part
def roll_due(model: Model, ply: int) -> bool:
    """Whether chance picks the mover once this many moves have been played."""
    return model.dice and ply % 2 == 0


@part
def contested_cells(model: Model, pieces: int, side: int, intruder: int) -> int:
    """The other cell of each of the side's bridges that the intruding piece has entered."""
    found = 0
    for direction in range(6):
        ends = model.bridge_ends[side, intruder & 63, direction]
        gap = model.bridge_gaps[side, intruder & 63, direction]
        found |= gap if pieces & ends == ends else 0
    return found


@part
def _first_to_the_centre(model: Model, held: NDArray[np.int64], last: int) -> int:
    """The side that first had the move while the centre would finish its chain."""
    first = 0
    while first < last:
        step = (first + last) // 2
        ready = False
        for side in range(2):
            ready |= joins(model.grid, held[step, side] | model.centre, side)
        first, last = (first, step) if ready else (step + 1, last)
    return 0 if joins(model.grid, held[first, 0] | model.centre, int64(0)) else 1


@part
def play_out(
    model: Model, own: int, other: int, side: int, ply: int, contested: int, scratch: Scratch
) -> tuple[int, int, int]:
    """The winner, and each side's pieces on the full board.

    Whoever moves next takes a contested cell: the bridge's owner to save it, or the intruder, when the
    dice give it two moves running, to cut it.
    """
    cells, held, random = scratch.cells, scratch.held, scratch.random[0]
    empty = model.grid.everywhere & ~(own | other | model.centre)
    count, unlisted = 0, empty
    while unlisted:
        cells[count] = first_cell(unlisted)
        unlisted ^= 1 << cells[count]
        count += 1

    step, held_by_other = 0, 0
    while True:
        if model.centre:
            held[step, side], held[step, 1 - side] = own, held_by_other
        if not empty:
            break
        contested &= empty
        if contested:
            random = _shuffled(random)
            later = contested & -1 << (random & 63)
            cell = first_cell(later or contested)
        else:
            while True:
                random = _shuffled(random)
                pick = (random & 0xFFFFFF) * count >> 24
                count -= 1
                cell, cells[pick] = cells[pick], cells[count]
                if empty >> cell & 1:
                    break
        empty ^= 1 << cell
        contested = contested_cells(model, other, 1 - side, cell)
        step += 1
        if roll_due(model, ply + step) and random >> 40 & 1:
            own |= 1 << cell
        else:
            own, other, side, held_by_other = other, own | 1 << cell, 1 - side, own

    scratch.random[0] = _shuffled(random)
    if joins(model.grid, own, side):
        winner = side
    elif not model.centre or joins(model.grid, other, 1 - side):
        winner = 1 - side
    else:
        winner = _first_to_the_centre(model, held, step)
    return (winner, other, own) if side else (winner, own, other)
