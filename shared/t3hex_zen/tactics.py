"""Finds immediate wins, blocks, bridges and dead cells, without search."""

from t3hex import SWAP, Position, Side
from t3hex.rules import Board
from t3hex_zen.encoding import grid_of, mover, word
from t3hex_zen.framing import frame_cells, framed
from t3hex_zen.kernels.bitboard import finishing_cells
from t3hex_zen.kernels.prover.inferior import dead_cells


def wins_in_one(position: Position) -> list[str]:
    return _finishing(position, mover(position))


def blocks(position: Position) -> list[str]:
    """The legal moves that take a cell with which the other side would finish."""
    side = mover(position)
    threats = _finishing(position, side.other)
    return [cell for cell in threats if not position.variant.objection(position, side, cell)]


def living_moves(position: Position) -> list[str]:
    """Returns the legal cells that are not dead, or all if none is left. With dice too, a dead cell is a pass."""
    dead, places = dead_cells(*framed(position)), frame_cells(position.board, mover(position))
    cells = [move for move in position.legal_moves if move != SWAP]
    return [move for move in cells if not dead >> places[move] & 1] or cells


def beside_or_bridged(board: Board, pieces: int) -> int:
    """The cells that are a step or a bridge from any of these pieces."""
    found = 0
    for piece in board.named(pieces):
        seen = 0
        for neighbour in board.neighbours(piece):
            onward = board.spread(board.bits[neighbour])
            found, seen = found | seen & onward, seen | onward
    return found


def _finishing(position: Position, side: Side) -> list[str]:
    board, pieces = position.board, position.pieces
    empty = board.everywhere ^ pieces[0] ^ pieces[1]
    cells = finishing_cells(grid_of(board), word(pieces[side]), word(empty), int(side))
    return list(board.named(cells)) if cells else []
