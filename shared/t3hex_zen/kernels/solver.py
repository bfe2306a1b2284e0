"""An exact solver for alternating play on small boards.

Every proof comes with its carrier, the empty cells that the winner needs. A move outside the carrier of
a refuted move fails to the same refutation, so it is never tried.
"""

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.bitboard import Grid, distance, finishing_cells, first_cell
from t3hex_zen.kernels.compiling import int64, kernel, part

NO_LIMIT = 64

_UNTRIED, _CARRIER, _MOVE = range(3)


def new_stack() -> NDArray[np.int64]:
    """Working space for one caller. The search loops, as numba's cache is not safe with recursion."""
    return np.empty((NO_LIMIT + 1, 3), np.int64)


@part
def _likeliest(grid: Grid, cells: int) -> int:
    inner = cells & ~(grid.top | grid.bottom | grid.left | grid.right)
    return 1 << first_cell(inner or cells)


@part
def _wins(
    grid: Grid, own: int, other: int, side: int, attacker: int, limit: int, stack: NDArray[np.int64]
) -> bool:
    """Whether the mover wins, when the attacker loses unless it finishes within `limit` moves."""
    ply = 0
    while True:
        empty = grid.everywhere & ~(own | other)
        finishing = finishing_cells(grid, own, empty, side)
        won, carrier, untried = False, 0, 0
        if side == attacker and distance(grid, own, empty, side) > limit - ply // 2:
            carrier = grid.everywhere  # Running out of moves says nothing about which cells matter.
        elif finishing:
            won, carrier = True, 1 << first_cell(finishing)
        else:
            carrier = finishing_cells(grid, other, empty, 1 - side)
            untried = 1 << first_cell(carrier) if carrier else empty

        while not untried:
            if ply == 0:
                return won
            ply -= 1
            move = stack[ply, _MOVE]
            own, other, side, won = other ^ move, own, 1 - side, not won
            if won:
                carrier |= move
            else:
                untried = stack[ply, _UNTRIED] & carrier
                carrier |= stack[ply, _CARRIER]

        move = _likeliest(grid, untried)
        stack[ply, _UNTRIED] = untried ^ move
        stack[ply, _CARRIER] = carrier
        stack[ply, _MOVE] = move
        own, other, side, ply = other, own | move, 1 - side, ply + 1


@kernel
def winning_cells(
    grid: Grid, own: int, other: int, side: int, among: int, limit: int, stack: NDArray[np.int64]
) -> int:
    """Those of these cells that force a chain within `limit` moves of the side, counting this one."""
    found = finishing_cells(grid, own, among, side)
    untried = among ^ found
    while untried:
        bit = 1 << first_cell(untried)
        untried ^= bit
        if not _wins(grid, other, own | bit, 1 - side, side, limit - 1, stack):
            found |= bit
    return found


@kernel
def quickest_wins(grid: Grid, own: int, other: int, side: int, stack: NDArray[np.int64]) -> tuple[int, int]:
    """The cells that force a chain soonest and how many moves it takes; no cells if the side is lost."""
    empty = grid.everywhere & ~(own | other)
    finishing = finishing_cells(grid, own, empty, side)
    if finishing:
        return finishing, 1
    winning = winning_cells(grid, own, other, side, empty, int64(NO_LIMIT), stack)
    limit = distance(grid, own, empty, side)
    quickest = 0
    while winning and not quickest:
        quickest = winning_cells(grid, own, other, side, winning, limit, stack)
        limit += 1
    return quickest, limit - 1 if winning else 0
