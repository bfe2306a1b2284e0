"""What can be seen one move ahead."""

from t3hex import Position, Side
from t3hex_zen.encoding import grid_of, mover, word
from t3hex_zen.kernels.bitboard import finishing_cells


def wins_in_one(position: Position) -> list[str]:
    return _finishing(position, mover(position))


def blocks(position: Position) -> list[str]:
    """The legal moves that take a cell with which the other side would finish."""
    side = mover(position)
    threats = _finishing(position, side.other)
    return [cell for cell in threats if not position.variant.objection(position, side, cell)]


def _finishing(position: Position, side: Side) -> list[str]:
    board, pieces = position.board, position.pieces
    empty = board.everywhere ^ pieces[0] ^ pieces[1]
    cells = finishing_cells(grid_of(board), word(pieces[side]), word(empty), int(side))
    return list(board.named(cells)) if cells else []
