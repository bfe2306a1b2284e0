"""Virtual connections by H-search, for the player who joins top and bottom.

A full connection holds even if the other player moves first; a semi-connection needs the first move, its
key. Each has a carrier, the empty cells that it uses. Two full connections with disjoint carriers chain
into a full one through a group, or a semi-connection through an empty cell. Semi-connections with no cell
common to all their carriers make a full one.

Only connections from an anchor, which is an edge or a group, are kept. Between two empty cells there are
just neighbours and bridges. Small carriers are handled first and lists are short, so some connections are
missed; none is invented. The search starts from the neighbours, and from the lemmas that hold.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.bitboard import first_cell
from t3hex_zen.kernels.compiling import int64, part, routine
from t3hex_zen.kernels.prover.frame import BOTTOM, TOP, around, chained, count
from t3hex_zen.kernels.prover.lemmas import EDGE, KEY, NO_KEY, PIVOT, ZONE, Lemmas, holding

# A point is a cell, or 64 plus an anchor's number. Anchor 0 is the top, anchor 1 the bottom.
_EDGES = 2
_ANCHORS = 16
_POINTS = 64 + _ANCHORS
_FULLS = 10
_SEMIS = 24
_QUEUE = 8192
_LEMMAS = 1024

_WORKSPACE = np.dtype(
    [
        ("anchors", np.int64),
        ("stones", np.int64, _ANCHORS),
        ("touching", np.int64, _ANCHORS),  # The empty cells beside each anchor.
        ("reached", np.int64, _ANCHORS),  # The cells with a full connection to it.
        ("half_reached", np.int64, _ANCHORS),
        ("neighbours", np.int64, 64),  # Empty cells that touch, directly or through a group.
        ("full_count", np.uint8, _ANCHORS * _POINTS),
        ("semi_count", np.uint8, _ANCHORS * _POINTS),
        ("fulls", np.int64, _ANCHORS * _POINTS * _FULLS),
        ("semis", np.int64, _ANCHORS * _POINTS * _SEMIS),
        ("queued", np.int64),
        ("queue_heads", np.int64, 65),  # By the size of the carrier.
        ("queue_next", np.int64, _QUEUE),
        ("queue_pair", np.int64, _QUEUE),
        ("queue_carrier", np.int64, _QUEUE),
        ("crossings", np.int64),  # Semi-connections from edge to edge, each missing a cell of all before it.
        ("crossing", np.int64, 66),
        ("common", np.int64),
        ("smallest", np.int64),  # The carrier of the smallest crossing, and its key.
        ("key", np.int64),
        ("lemmas", np.int64, _LEMMAS),
    ],
    align=True,
)
Workspace = np.void
"""One record, which numba passes as a single pointer."""


def new_workspace() -> NDArray[Workspace]:
    return np.zeros(1, _WORKSPACE)


class Crossing(NamedTuple):
    """The result of the search for a connection between the two edges."""

    threatened: bool
    """Whether the player wins by moving first."""
    key: int
    """The cell that wins, or NO_KEY if any move does."""
    must_play: int
    """The other player loses by moving anywhere else. With no cells, the connection is full."""
    carrier: int
    """If the player is to move, the cells that the key needs. Otherwise, those that refute the other moves."""


@part
def _is_implied(work: Workspace, pair: int, carrier: int) -> bool:
    """Whether a full connection of the pair needs no more than this carrier."""
    implied = False
    for index in range(work["full_count"][pair]):
        implied |= work["fulls"][pair * _FULLS + index] & ~carrier == 0
    return implied


@part
def _offer_full(work: Workspace, pair: int, carrier: int) -> None:
    entry = work["queued"]
    if entry < _QUEUE and work["full_count"][pair] < _FULLS and not _is_implied(work, pair, carrier):
        work["queue_pair"][entry], work["queue_carrier"][entry] = pair, carrier
        work["queue_next"][entry] = work["queue_heads"][count(carrier)]
        work["queue_heads"][count(carrier)] = entry
        work["queued"] = entry + 1


@part
def _combine(work: Workspace, pair: int, carrier: int) -> None:
    """Builds full connections from a new semi-connection: with each disjoint one, or greedily with several."""
    start = pair * _SEMIS
    common, union = carrier, carrier
    while common:
        best, least = 0, 1 << 30
        for index in range(start, start + work["semi_count"][pair]):
            semi = work["semis"][index]
            if not semi & common:
                _offer_full(work, pair, union | semi)
            cost = count(semi & common) * 64 + count(semi | union)
            if cost < least:
                best, least = semi, cost
        if best & common == common:
            return
        common, union = common & best, union | best


@routine
def _add_semi(work: Workspace, pair: int, carrier: int) -> bool:
    """Returns whether it was kept."""
    if work["full_count"][pair] == _FULLS or _is_implied(work, pair, carrier):
        return False
    start, known = pair * _SEMIS, int64(work["semi_count"][pair])
    common = -1
    for index in range(start, start + known):
        if not work["semis"][index] & ~carrier:
            return False
        common &= work["semis"][index]
    if not common & carrier:
        _combine(work, pair, carrier)
    # A full list still takes one that brings a full connection closer.
    if known == _SEMIS and not common & ~carrier:
        return False
    work["semis"][start + min(known, _SEMIS - 1)] = carrier
    work["semi_count"][pair] = min(known + 1, _SEMIS)
    return True


@routine
def _add_semi_between(work: Workspace, anchor: int, other: int, carrier: int) -> None:
    """Adds a semi-connection of two anchors, and extends it to the cells that the later one reaches."""
    near, group = min(anchor, other), max(anchor, other)
    if not _add_semi(work, _pair(near, group), carrier):
        return
    cells = work["reached"][group] & ~carrier & ~work["touching"][near]
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        onward = group * _POINTS + cell
        for index in range(work["full_count"][onward]):
            second = work["fulls"][onward * _FULLS + index]
            if not second & carrier:
                _add_semi(work, near * _POINTS + cell, carrier | second)


@part
def _add_crossing(work: Workspace, carrier: int, key: int) -> None:
    if not work["crossings"] or count(carrier) < count(work["smallest"]):
        work["smallest"], work["key"] = carrier, key
    if work["common"] & ~carrier or not work["crossings"]:
        work["crossing"][work["crossings"]] = carrier
        work["crossings"] += 1
        work["common"] &= carrier


@part
def _pair(anchor: int, other_anchor: int) -> int:
    return min(anchor, other_anchor) * _POINTS + 64 + max(anchor, other_anchor)


@part
def _step_on(work: Workspace, anchor: int, cell: int, carrier: int) -> None:
    """Adds semi-connections through the cell, to its neighbours and to the far ends of its bridges."""
    carrier |= 1 << cell
    wanted = ~carrier & ~work["touching"][anchor]
    near = work["neighbours"][cell] & ~carrier
    once = twice = 0
    rest = near
    while rest:
        step = first_cell(rest)
        rest &= rest - 1
        twice |= once & work["neighbours"][step]
        once |= work["neighbours"][step]
    targets = (near | twice) & wanted
    work["half_reached"][anchor] |= targets
    while targets:
        target = first_cell(targets)
        targets &= targets - 1
        gaps = 0 if near >> target & 1 else near & work["neighbours"][target]
        while count(gaps) > 2:
            gaps &= gaps - 1
        _add_semi(work, anchor * _POINTS + target, carrier | gaps)


@part
def _extend_from_cell(work: Workspace, anchor: int, cell: int, carrier: int) -> None:
    bit = 1 << cell
    work["reached"][anchor] |= bit
    for other in range(work["anchors"]):
        if other == anchor:
            continue
        there, between = other * _POINTS + cell, _pair(anchor, other)
        for index in range(work["full_count"][there]):
            second = work["fulls"][there * _FULLS + index]
            if second & carrier:
                continue
            if anchor + other == 1:
                _add_crossing(work, carrier | second | bit, cell)
            else:
                _add_semi_between(work, anchor, other, carrier | second | bit)
        if anchor >= _EDGES:
            for index in range(work["full_count"][between]):
                second = work["fulls"][between * _FULLS + index]
                if not second & (carrier | bit):
                    _offer_full(work, there, carrier | second)
            for index in range(work["semi_count"][between] if other < _EDGES else 0):
                second = work["semis"][between * _SEMIS + index]
                if not second & (carrier | bit):
                    _add_semi(work, there, carrier | second)
    _step_on(work, anchor, cell, carrier)


@routine
def _extend_through(work: Workspace, anchor: int, group: int, carrier: int) -> None:
    """Connects the anchor to everything that the group is connected to."""
    cells = work["reached"][group] & ~carrier & ~work["touching"][anchor]
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        onward = group * _POINTS + cell
        for index in range(work["full_count"][onward]):
            second = work["fulls"][onward * _FULLS + index]
            if not second & carrier:
                _offer_full(work, anchor * _POINTS + cell, carrier | second)
    for other in range(work["anchors"]):
        if other != anchor and other != group:
            onward = _pair(group, other)
            for index in range(work["full_count"][onward]):
                second = work["fulls"][onward * _FULLS + index]
                if not second & carrier:
                    _offer_full(work, _pair(anchor, other), carrier | second)


@part
def _add_anchor(work: Workspace, stones: int, touching: int) -> None:
    anchor = work["anchors"]
    work["anchors"] = anchor + 1
    work["stones"][anchor], work["touching"][anchor] = stones, touching
    work["reached"][anchor] = work["half_reached"][anchor] = 0
    for pair in range(anchor * _POINTS, (anchor + 1) * _POINTS):
        work["full_count"][pair] = work["semi_count"][pair] = 0
    cells = touching
    while cells:
        cell = first_cell(cells)
        cells &= cells - 1
        _offer_full(work, anchor * _POINTS + cell, int64(0))
        if anchor >= _EDGES:
            work["neighbours"][cell] |= touching ^ 1 << cell


@part
def _start(work: Workspace, pieces: int, empty: int, top: int) -> None:
    work["anchors"] = work["queued"] = work["crossings"] = 0
    work["common"], work["key"] = empty, NO_KEY
    for size in range(65):
        work["queue_heads"][size] = -1
    for cell in range(64):
        work["neighbours"][cell] = around(1 << cell) & empty & ~(1 << cell)
    bottom = chained(pieces, BOTTOM)
    for edge, stones in ((TOP, top), (BOTTOM, bottom)):
        _add_anchor(work, stones, (edge | around(stones)) & empty)
    pieces &= ~(top | bottom)
    while pieces and work["anchors"] < _ANCHORS:
        group = chained(pieces, pieces & -pieces)
        pieces ^= group
        if count(around(group) & empty) > 1:
            _add_anchor(work, group, around(group) & empty)


@part
def _needed_crossings(work: Workspace) -> int:
    """The carrier of just enough crossings to leave the same must-play region."""
    kept, union = -1, 0
    for last in range(work["crossings"] - 1, -1, -1):
        without = kept
        for index in range(last):
            without &= work["crossing"][index]
        if without != work["common"] or not union:
            kept, union = kept & work["crossing"][last], union | work["crossing"][last]
    return union


@part
def _anchor_of(work: Workspace, lemmas: Lemmas, index: int) -> int:
    """The anchor that a lemma connects to its edge. The edge itself if the pivot is in no other one group."""
    pivot, edge = lemmas[PIVOT, index], int64(lemmas[EDGE, index])
    if not pivot:
        return 1 - edge
    for anchor in range(work["anchors"]):
        if not pivot & ~work["stones"][anchor]:
            return anchor
    return edge


@routine
def _add_lemmas(work: Workspace, lemmas: Lemmas, held: int, empty: int) -> None:
    for index in work["lemmas"][:held]:
        anchor, edge, key = _anchor_of(work, lemmas, index), lemmas[EDGE, index], lemmas[KEY, index]
        carrier = lemmas[ZONE, index] & empty
        if anchor == edge:
            continue
        if key == NO_KEY or not empty >> key & 1:
            _offer_full(work, _pair(anchor, edge), carrier)
        elif anchor < _EDGES:
            _add_crossing(work, carrier, key)
        else:
            _add_semi_between(work, anchor, edge, carrier)


@routine
def _cross_by_lemmas(work: Workspace, lemmas: Lemmas, held: int, empty: int) -> None:
    """Completes each lemma that needs a move with its pivot's connections to the opposite edge."""
    for index in work["lemmas"][:held]:
        anchor, key = _anchor_of(work, lemmas, index), lemmas[KEY, index]
        if anchor >= _EDGES and key != NO_KEY and empty >> key & 1:
            carrier, onward = lemmas[ZONE, index] & empty, _pair(anchor, 1 - lemmas[EDGE, index])
            for second in work["fulls"][onward * _FULLS : onward * _FULLS + work["full_count"][onward]]:
                if not second & carrier:
                    _add_crossing(work, carrier | second, key)


@routine
def connect(work: Workspace, lemmas: Lemmas, pieces: int, empty: int, to_move: bool) -> Crossing:
    """Searches until the player is seen to win, or nothing is left to try."""
    top = chained(pieces, TOP)
    if top & BOTTOM:
        return Crossing(True, NO_KEY, 0, 0)
    _start(work, pieces, empty, top)
    held = holding(lemmas, pieces, ~(pieces | empty), work["lemmas"])
    _add_lemmas(work, lemmas, held, empty)
    size = 0
    while size <= 64 and not (work["crossings"] and (to_move or not work["common"])):
        entry = work["queue_heads"][size]
        if entry < 0:
            size += 1
            continue
        work["queue_heads"][size] = work["queue_next"][entry]
        pair, carrier = work["queue_pair"][entry], work["queue_carrier"][entry]
        known = int64(work["full_count"][pair])
        if known == _FULLS or _is_implied(work, pair, carrier):
            continue
        work["fulls"][pair * _FULLS + known] = carrier
        work["full_count"][pair] = known + 1
        anchor, point = divmod(pair, _POINTS)
        if point < 64:
            _extend_from_cell(work, anchor, point, carrier)
        elif point - 64 < _EDGES:
            return Crossing(True, NO_KEY, 0, carrier)
        else:
            _extend_through(work, anchor, point - 64, carrier)
            if anchor >= _EDGES:
                _extend_through(work, point - 64, anchor, carrier)
    _cross_by_lemmas(work, lemmas, held, empty)
    needed = work["smallest"] if to_move and work["crossings"] else _needed_crossings(work)
    return Crossing(work["crossings"] > 0, work["key"], work["common"], needed)


@part
def reach(work: Workspace) -> tuple[int, int, int, int, int]:
    """After `connect`: the cells connected to each edge, those semi-connected, and those connected to a group."""
    to_groups = 0
    for group in range(_EDGES, work["anchors"]):
        to_groups |= work["reached"][group]
    full, half = work["reached"], work["half_reached"]
    return full[0], full[1], full[0] | half[0], full[1] | half[1], to_groups
