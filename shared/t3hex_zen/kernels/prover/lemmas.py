"""Proofs in a form that applies to other positions.

A lemma says that a player who joins top and bottom wins with some stones and the empty cells of a zone, whatever
lies outside it. So it holds wherever those stones are the player's and the zone has none of the other player's.

A proof also decomposes. If every way through its zone touches a group, the pivot, then the pivot connects to each
edge within that edge's half of the zone. Each half is a lemma, which holds whatever happens in the other half.
"""

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.compiling import int64, kernel, part, routine
from t3hex_zen.kernels.prover.frame import BOTTOM, TOP, around, chained
from t3hex_zen.kernels.prover.inferior import dead_cells

NO_KEY = -1
RECENT = 2048
"""A search keeps this many of its latest lemmas. More hardly help."""

GIVEN = 1024
"""It can also be given this many, from the book."""

# The rows of a table, which has a column for each lemma.
STONES = 0
ZONE = 1  # It includes the stones.
KEY = 2  # The move that the player must make first, or NO_KEY if the other player may move.
PIVOT = 3  # The stones, all of one group, that are connected to the edge. None means the opposite edge.
EDGE = 4  # 0 for the top, 1 for the bottom.
ROWS = 5

Lemma = tuple[int, int, int, int, int]
Lemmas = NDArray[np.int64]
"""The recent lemmas, then the given ones, then a column that counts the lemmas that have been learned."""

_BLOCK = 64
_NEVER_HOLDS = np.array([[-1], [-1], [NO_KEY], [0], [0]])


def new_lemmas() -> Lemmas:
    table = np.zeros((ROWS, RECENT + GIVEN + 1), np.int64)
    table[:, :-1] = _NEVER_HOLDS
    return table


def give(table: Lemmas, lemmas: NDArray[np.int64]) -> None:
    """Replaces the given lemmas with whole proofs, each a column of stones, zone and key."""
    table[:, RECENT:-1] = _NEVER_HOLDS
    table[:PIVOT, RECENT : RECENT + lemmas.shape[1]] = lemmas


@part
def _implies(table: Lemmas, lemma: Lemma) -> bool:
    stones, zone, key, pivot, edge = lemma
    implied = False
    for index in range(RECENT):
        at = np.uint64(index)
        more = table[STONES, at] & ~stones | table[ZONE, at] & ~zone | table[PIVOT, at] ^ pivot
        implied |= (more | table[EDGE, at] ^ edge == 0) & ((table[KEY, at] == NO_KEY) | (key != NO_KEY))
    return implied


@routine
def remember(table: Lemmas, lemma: Lemma) -> None:
    if not _implies(table, lemma):
        for row in range(ROWS):
            table[row, table[0, -1] % RECENT] = lemma[row]
        table[0, -1] += 1


@kernel
def remember_halves(table: Lemmas, stones: int, zone: int, key: int, fought: int) -> None:
    """Decomposes a whole proof at each pivot, and keeps the halves that have one of the cells fought over."""
    rest = stones
    while rest:
        group = chained(stones, rest & -rest)
        rest ^= group
        for edge, (near, far) in enumerate(((TOP, BOTTOM), (BOTTOM, TOP))):
            beyond = chained(zone & ~around(group), near)
            half = (around(beyond) | near) & zone & ~group
            pivot = group & around(half)
            if pivot and half & fought and not group & near and not beyond & far:
                its_key = key if key != NO_KEY and half >> key & 1 else int64(NO_KEY)
                remember(table, (pivot | half & stones, pivot | half, its_key, pivot, edge))


@part
def _can_take(own: int, other: int, cells: int) -> bool:
    """Whether these pieces of the other player are dead, one after another, and so as good as the player's."""
    while cells:
        dead = dead_cells(own, other) & cells
        if not dead:
            return False
        own, other, cells = own | dead & -dead, other ^ dead & -dead, cells ^ dead & -dead
    return True


@routine
def holding(table: Lemmas, own: int, other: int, found: NDArray[np.int64]) -> int:
    """Writes the columns of the lemmas that hold in a position to `found`, and returns how many there are."""
    dead = dead_cells(own, other) & other
    not_ours, theirs, count = ~(own | dead), other ^ dead, 0
    for block in range(0, RECENT + GIVEN, _BLOCK):
        any_holds = False
        for offset in range(_BLOCK):
            at = np.uint64(block + offset)
            any_holds |= table[STONES, at] & not_ours | table[ZONE, at] & theirs == 0
        for index in range(block, block + _BLOCK if any_holds else block):
            zone = table[ZONE, index]
            fits = not table[STONES, index] & not_ours | zone & theirs
            if fits and count < len(found) and _can_take(own, other, zone & dead):
                found[count] = index
                count += 1
    return count
