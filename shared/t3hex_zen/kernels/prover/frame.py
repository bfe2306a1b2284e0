"""The 8 × 8 frame, in which the player in question always joins top and bottom.

A smaller board is the frame's top-left corner, with the rest filled in. The other player's view is the
transpose. So the code that works in the frame knows one size and one side.
"""

from typing import Any

from numba import types

from t3hex_zen.kernels.bitboard import Grid, spread
from t3hex_zen.kernels.compiling import intrinsic, part

SIZE = 8
TOP = 0xFF
BOTTOM = -1 << 56
LEFT = 0x0101010101010101
RIGHT = ~0x7F7F7F7F7F7F7F7F

Ring = tuple[int, int, int, int, int, int]
"""A set of cells for each direction: east, north-east, north, west, south-west, south."""


@intrinsic
def _population(context: Any, cells: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@part
def count(cells: int) -> int:
    return int(_population(cells))


@part
def around(cells: int) -> int:
    """These cells and all that touch them."""
    return spread(Grid(SIZE, -1, TOP, BOTTOM, LEFT, RIGHT), cells)


@part
def chained(pieces: int, start: int) -> int:
    """The pieces that are chained to one of the starting cells."""
    reached, before = pieces & start, 0
    while reached != before:
        reached, before = around(reached) & pieces, reached
    return reached


@part
def beside(cells: int) -> Ring:
    """For each direction, the cells whose neighbour that way is one of these."""
    east, west = cells >> 1 & ~RIGHT, cells << 1 & ~LEFT
    return east, east << SIZE, cells << SIZE, west, west >> SIZE & ~BOTTOM, cells >> SIZE & ~BOTTOM


@part
def transposed(cells: int) -> int:
    """Transposes a set of cells, by exchanging blocks of 1, 2 and 4 cells across the diagonal."""
    for distance, blocks in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)):
        moved = (cells ^ cells >> distance) & blocks
        cells ^= moved | moved << distance
    return cells
