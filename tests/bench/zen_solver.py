"""The solver against plain minimax in every 4 × 4 position: `python -m tests.bench.zen_solver`."""

import sys

import numba

from t3hex.rules import Board
from t3hex_zen.encoding import grid_of
from t3hex_zen.kernels.solver import new_stack, quickest_wins
from tests.unit.zen.plain_solver import CELLS, TERNARY, UNSEEN, scores


@numba.njit
def check_every_position(grid, stack, table, ternary):
    """How many positions there are, and in how many the engine's best cells are not the judge's."""
    checked = wrong = 0
    for side in range(2):
        for own in range(1 << CELLS):
            free = other = (1 << CELLS) - 1 ^ own
            while other >= 0:
                value = table[side, ternary[own] + 2 * ternary[other]]
                if value != UNSEEN and value != -50:
                    best = 0
                    for cell in range(CELLS):
                        if value > 0 and (free ^ other) >> cell & 1:
                            reply = table[1 - side, ternary[other] + 2 * ternary[own | 1 << cell]]
                            best |= (-reply - 1 == value) << cell
                    checked += 1
                    wrong += quickest_wins(grid, own, other, side, stack)[0] != best
                other = (other - 1) & free if other else -1
    return checked, wrong


if __name__ == "__main__":
    checked, wrong = check_every_position(grid_of(Board.of(4)), new_stack(), scores(), TERNARY)
    print(f"The quickest wins differ in {wrong:,} of {checked:,} positions.")
    sys.exit(wrong != 0)
