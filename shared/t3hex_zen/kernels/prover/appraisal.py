"""Evaluates a position without search, giving a proof or else the moves worth searching."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.compiling import boolean, kernel
from t3hex_zen.kernels.prover.connections import Workspace, connect, reach
from t3hex_zen.kernels.prover.frame import BOTTOM, LEFT, RIGHT, TOP, transposed
from t3hex_zen.kernels.prover.inferior import vulnerable
from t3hex_zen.kernels.prover.lemmas import NO_KEY, Lemmas

WON, UNKNOWN, LOST = 1, 0, -1

MOVES_PLANE = 3
MIRRORED_PLANES = (0, 1, 2, 3, 4, 5, 7, 6, 9, 8, 10, 12, 11, 14, 13, 15, 16, 17)
"""Which plane each becomes when the frame is turned through half a circle."""


class Appraisal(NamedTuple):
    verdict: int
    """WON, LOST or UNKNOWN, for the mover."""
    key: int
    """If won, the winning cell; NO_KEY if any move wins."""
    carrier: int
    """The winner needs no other empty cell. If unknown, these refute every move outside `must_play`."""
    must_play: int
    moves: int
    """The moves to search. If the position has a winning move, one of these wins."""


@kernel
def appraise(
    workspace: NDArray[Workspace], lemmas: Lemmas, own: int, other: int, planes: NDArray[np.int64]
) -> Appraisal:
    """Appraises a position. If the verdict is unknown, it also writes the network's input to `planes`."""
    work, empty = workspace[0], ~(own | other)
    theirs = connect(work, lemmas, transposed(other), transposed(empty), boolean(False))
    must_play, carrier = transposed(theirs.must_play), transposed(theirs.carrier)
    weak, killers = vulnerable(own, other, must_play)
    if theirs.threatened and weak == must_play:
        return Appraisal(LOST, NO_KEY, carrier | killers, 0, 0)
    for index, cells in enumerate(reach(work)):
        planes[11 + index] = transposed(cells)

    ours = connect(work, lemmas, own, empty, boolean(True))
    if ours.threatened:
        return Appraisal(WON, ours.key, ours.carrier, 0, 0)
    for index, cells in enumerate(reach(work)):
        planes[6 + index] = cells

    moves = must_play & ~weak or must_play
    planes[0], planes[1], planes[2], planes[3] = own, other, empty, moves
    planes[4] = carrier
    planes[5] = transposed(vulnerable(transposed(other), transposed(own), transposed(empty))[0])
    planes[16], planes[17] = TOP | BOTTOM, LEFT | RIGHT
    return Appraisal(UNKNOWN, NO_KEY, carrier, must_play, moves)
