"""Narrows Zen Calm's choice to the moves that a learner would think of, so that its mistakes are a person's."""

from collections.abc import Sequence

from t3hex import Position, Side
from t3hex_zen.encoding import grid_of, mover, word
from t3hex_zen.kernels.bitboard import distance
from t3hex_zen.tactics import beside_or_bridged


def natural_moves(position: Position, cells: Sequence[str]) -> Sequence[str]:
    """The cells that build on its own pieces or stand in the way of the last move. At first, those near the centre.

    If the last move went into a bridge on its path, just the other gap of that.
    """
    board, side = position.board, mover(position)
    own, other = position.pieces[side], position.pieces[side.other]
    last = board.bits.get(position.moves[-1], other) & other if position.moves else other
    if saves := [cell for cell in cells if _saves(position, last, cell) and _shortens(position, side, cell)]:
        return saves
    centre = board.spread(1 << (board.size + 1) * (board.size // 2))
    in_view = {side: beside_or_bridged(board, own) or centre, side.other: beside_or_bridged(board, last)}
    natural = [
        cell
        for cell in cells
        if any(
            board.bits[cell] & near and _shortens(position, whose, cell) for whose, near in in_view.items()
        )
    ]
    return natural or cells


def _saves(position: Position, last: int, cell: str) -> bool:
    """Whether this cell and the last move are the two gaps between two of the mover's pieces, or one and its edge."""
    board, side = position.board, mover(position)
    gaps = last | board.bits[cell]
    if last.bit_count() != 1 or not board.spread(last) & board.bits[cell]:
        return False
    ends = board.spread(last) & board.spread(board.bits[cell]) & position.pieces[side]
    return ends.bit_count() + any(edge & gaps == gaps for edge in board.edges[side]) == 2


def _shortens(position: Position, side: Side, cell: str) -> bool:
    grid, pieces, bit = grid_of(position.board), position.pieces[side], position.board.bits[cell]
    empty = position.board.everywhere ^ pieces ^ position.pieces[side.other]
    with_it = distance(grid, word(pieces | bit), word(empty ^ bit), int(side))
    return with_it < distance(grid, word(pieces), word(empty), int(side))
