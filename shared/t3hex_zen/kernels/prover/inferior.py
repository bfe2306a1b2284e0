"""Finds inferior cells from the pattern of their six neighbours, for the whole frame at once.

A cell is dead if its colour can never change who wins. It is vulnerable if one piece of the other player
would make it dead. Two cells are captured if one player can answer either by killing it with the other.
"""

from t3hex_zen.kernels.compiling import int64, kernel, part, routine
from t3hex_zen.kernels.prover.frame import BOTTOM, LEFT, RIGHT, TOP, Ring, beside, chained


@part
def _rings(own: int, other: int) -> tuple[Ring, Ring]:
    """Where each player's pieces lie around each cell. Beyond an edge lie its owner's."""
    e, ne, n, w, sw, s = beside(own)
    ours = e, ne | TOP, n | TOP, w, sw | BOTTOM, s | BOTTOM
    e, ne, n, w, sw, s = beside(other)
    return ours, (e | RIGHT, ne | RIGHT, n, w | LEFT, sw | LEFT, s)


@part
def _killed(killer: Ring, rival: Ring) -> Ring:
    """For each direction, the cells that are dead once the killer has the neighbour that way."""
    return (
        _killed_from(killer, rival, int64(0)),
        _killed_from(killer, rival, int64(1)),
        _killed_from(killer, rival, int64(2)),
        _killed_from(killer, rival, int64(3)),
        _killed_from(killer, rival, int64(4)),
        _killed_from(killer, rival, int64(5)),
    )


@part
def _killed_from(x: Ring, y: Ring, way: int) -> int:
    a, b, c, d, e = (way + 1) % 6, (way + 2) % 6, (way + 3) % 6, (way + 4) % 6, (way + 5) % 6
    four_in_a_row = x[a] & x[b] & (x[c] | x[e]) | x[d] & x[e] & (x[a] | x[c])
    three_facing_one = x[a] & x[b] & y[d] | x[e] & x[a] & y[c] | x[d] & x[e] & y[b] | y[b] & y[c] & y[d]
    two_facing_two = y[c] & (x[a] & y[d] | x[e] & y[b])
    return four_in_a_row | three_facing_one | two_facing_two


@part
def _captured_pair(killed: Ring, empty: int) -> int:
    """Returns one captured pair. Two overlapping pairs cannot both be defended, so they are found singly."""
    for direction in range(3):
        cells = empty & killed[direction] & beside(empty & killed[direction + 3])[direction]
        if cells:
            first = cells & -cells
            return first | beside(first)[direction + 3]
    return 0


@part
def _dead(ours: Ring, theirs: Ring, by_us: Ring, by_them: Ring) -> int:
    dead = 0
    for direction in range(6):
        dead |= ours[direction] & by_us[direction] | theirs[direction] & by_them[direction]
    return dead


@kernel
def dead_cells(own: int, other: int) -> int:
    """Includes the dead cells that hold a piece. Any one of those may change its colour, but not all at once."""
    ours, theirs = _rings(own, other)
    return _dead(ours, theirs, _killed(ours, theirs), _killed(theirs, ours))


@routine
def trimmed(stones: int, carrier: int) -> tuple[int, int]:
    """Drops what a player can do without, who wins with these alone though the other player is to move."""
    while True:
        ours, theirs = _rings(stones, ~(stones | carrier))
        by_them = _killed(theirs, ours)
        dead = _dead(ours, theirs, _killed(ours, theirs), by_them)
        lost, spare = _captured_pair(by_them, carrier & ~dead) | dead & carrier, dead & stones
        if lost:
            carrier ^= lost
        elif spare:
            stones ^= spare & -spare
        else:
            zone = chained(stones | carrier, TOP) & chained(stones | carrier, BOTTOM)
            return stones & zone, carrier & zone


@kernel
def filled(own: int, other: int) -> tuple[int, int, int]:
    """Fills dead and captured cells, which changes no outcome. Returns each player's pieces and the dead cells."""
    all_dead = 0
    while True:
        empty = ~(own | other)
        ours, theirs = _rings(own, other)
        by_us, by_them = _killed(ours, theirs), _killed(theirs, ours)
        dead = _dead(ours, theirs, by_us, by_them) & empty
        if dead:
            own, all_dead = own | dead, all_dead | dead
            continue
        for_us = _captured_pair(by_us, empty)
        for_them = _captured_pair(by_them, empty & ~for_us)
        if not for_us | for_them:
            return own, other, all_dead
        own, other = own | for_us, other | for_them


@routine
def vulnerable(own: int, other: int, among: int) -> tuple[int, int]:
    """Those of these cells that the other player could kill, and a killing cell for each.

    If the player can win only by moving, some winning move is not vulnerable.
    """
    ours, theirs = _rings(own, other)
    killed, free = _killed(theirs, ours), beside(~(own | other))
    found = killers = 0
    for direction in range(6):
        cells = among & ~found & killed[direction] & free[direction]
        found |= cells
        killers |= beside(cells)[(direction + 3) % 6]
    return found, killers
