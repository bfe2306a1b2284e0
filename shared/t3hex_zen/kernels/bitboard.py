"""Sets of cells as 64-bit words, and chains through them.

Bit `row * size + column` is that cell, as in `t3hex.rules`. Words are signed, because numba turns a mix of
signed and unsigned integers into a float; so h8 is the sign bit, and every right shift is masked.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

from numba.cpython.unsafe.numbers import trailing_zeros

from t3hex_zen.kernels.compiling import kernel, part

UNREACHABLE = 99

first_cell = cast(Callable[[int], int], trailing_zeros)


class Grid(NamedTuple):
    size: int
    everywhere: int
    top: int
    bottom: int
    left: int
    right: int


@part
def edges(grid: Grid, side: int) -> tuple[int, int]:
    return (grid.left, grid.right) if side else (grid.top, grid.bottom)


@part
def spread(grid: Grid, cells: int) -> int:
    """These cells and all that touch them."""
    east = cells | (cells & ~grid.right) << 1
    west = cells | (cells >> 1 & ~grid.right)
    return (east | west | (east >> grid.size & ~grid.bottom) | west << grid.size) & grid.everywhere


@part
def flood(grid: Grid, pieces: int, start: int) -> int:
    """The pieces that are chained to one of the starting cells."""
    reached, before = pieces & start, 0
    while reached != before:
        reached, before = spread(grid, reached) & pieces, reached
    return reached


@part
def joins(grid: Grid, pieces: int, side: int) -> bool:
    near, far = edges(grid, side)
    return flood(grid, pieces, near) & far != 0


@kernel
def finishing_cells(grid: Grid, pieces: int, empty: int, side: int) -> int:
    """The empty cells that would complete a chain."""
    near, far = edges(grid, side)
    from_near = near | spread(grid, flood(grid, pieces, near))
    from_far = far | spread(grid, flood(grid, pieces, far))
    return from_near & from_far & empty


@kernel
def distance(grid: Grid, pieces: int, empty: int, side: int) -> int:
    """How many more pieces a chain needs if nobody is in the way."""
    near, far = edges(grid, side)
    reached = flood(grid, pieces, near)
    needed = 0
    while not reached & far:
        step = (near | spread(grid, reached)) & empty & ~reached
        if not step:
            return UNREACHABLE
        reached = flood(grid, pieces | reached | step, reached | step)
        needed += 1
    return needed


@part
def shortening_cells(grid: Grid, pieces: int, empty: int, side: int) -> int:
    """The empty cells that lie on a shortest way across."""
    needed = distance(grid, pieces, empty, side)
    found, untried = 0, empty
    while untried:
        bit = 1 << first_cell(untried)
        untried ^= bit
        if distance(grid, pieces | bit, empty ^ bit, side) < needed:
            found |= bit
    return found
