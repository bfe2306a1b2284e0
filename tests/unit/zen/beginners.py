"""Players that think as beginners do. They race across, and defend only against a win in one."""

from heapq import heappop, heappush
from math import inf

from t3hex_zen.tactics import blocks, wins_in_one
from tests.unit.zen.games import wins


def path_player(position, random):
    """Extends its shortest path, a cell at a time."""
    return random.choice(wins_in_one(position) or blocks(position) or _extensions(position, bridges=False))


def bridge_player(position, random):
    """Also goes by bridges, answers a move into one, and fills them in once it is across."""
    return random.choice(
        wins_in_one(position)
        or blocks(position)
        or _saves(position)
        or _extensions(position, bridges=True)
        or _extensions(position, bridges=False)
    )


def aimless_moves(player, start, games):
    """For each of the player's moves against the bridge player, after the opening, whether it was aimless."""
    found = []

    def watched(position, random):
        move = player(position, random)
        if len(position.moves) > 1:
            found.append(_is_aimless(position, move))
        return move

    wins(watched, bridge_player, start, games)
    return found


def _is_aimless(position, move):
    """Whether a move is on neither side's shortest path, even by bridges, or is far from every piece."""
    board, side = position.board, position.to_move
    pieces = position.pieces[0] | position.pieces[1]
    useful = any(
        move in _on_a_path(position, each, bridges) for each in (side, side.other) for bridges in (0, 1)
    )
    return not useful or bool(pieces and not board.spread(board.spread(pieces)) & board.bits[move])


def _links(position, side, cell, bridges, empty=None):
    """The cells and the edges, 0 and 1, that a cell touches or has an open bridge to."""
    board, taken = position.board, position.pieces[0] | position.pieces[1]
    empty = board.everywhere ^ taken if empty is None else empty
    near = board.spread(bit := board.bits[cell]) ^ bit
    links = [*board.named(near), *(end for end, edge in enumerate(board.edges[side]) if edge & bit)]
    if bridges:
        ends = {end: edge for end, edge in enumerate(board.edges[side]) if not edge & bit}
        ends |= {far: board.spread(board.bits[far]) for far in board.named(board.spread(near) & ~near & ~bit)}
        links += [end for end, beside in ends.items() if (beside & near & empty).bit_count() == 2]
    return links


def _on_a_path(position, side, bridges):
    """The empty cells on the ways across that need the fewest new pieces."""
    board = position.board
    costs = {cell: 1 - bool(bit & position.pieces[side]) for cell, bit in board.bits.items()}
    links = {
        cell: _links(position, side, cell, bridges) for cell in board.named(~position.pieces[side.other])
    }

    def distances(edge):
        known, queue = {}, sorted((costs[cell], cell) for cell in links if edge in links[cell])
        while queue:
            distance, cell = heappop(queue)
            if cell not in known:
                known[cell] = distance
                for other in links[cell]:
                    if other in links and other not in known:
                        heappush(queue, (distance + costs[other], other))
        return known

    near, far = distances(0), distances(1)
    through = {cell: near.get(cell, inf) + far.get(cell, inf) - costs[cell] for cell in links}
    least = min(through.values())
    return [cell for cell in links if costs[cell] and through[cell] == least]


def _extensions(position, bridges):
    side = position.to_move
    own = set(position.board.named(position.pieces[side]))
    cells = [cell for cell in _on_a_path(position, side, bridges) if cell in position.legal_moves]
    linked = [cell for cell in cells if own.intersection(_links(position, side, cell, bridges))]
    return linked or cells or ([] if bridges else list(position.legal_moves))


def _saves(position):
    """The other gap of each of its bridges that the last move went into."""
    board, side = position.board, position.to_move
    if not (last := board.bits.get(position.moves[-1] if position.moves else "")):
        return []
    own, empty, saves = position.pieces[side], board.everywhere ^ position.pieces[0] ^ position.pieces[1], 0
    for cell in board.named(board.spread(last) & own):
        for end in set(_links(position, side, cell, True, empty | last)) - set(
            _links(position, side, cell, True)
        ):
            if end in (0, 1) or board.bits[end] & own:
                beside = board.edges[side][end] if end in (0, 1) else board.spread(board.bits[end])
                saves |= beside & board.spread(board.bits[cell]) & empty
    return [cell for cell in board.named(saves) if cell in position.legal_moves]
