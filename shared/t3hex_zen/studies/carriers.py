"""Trims the carrier of a proof to the connection that a player is shown."""

from collections.abc import Iterator

from t3hex.analysis.surveys import Connection
from t3hex.rules import Board
from t3hex.rules.sides import replaced
from t3hex_zen.encoding import mover
from t3hex_zen.master import plain_win
from t3hex_zen.prover import Line, Prover


def connection_in(proven: Line) -> Connection:
    """A proof keeps all the cells that its winner has captured. Those that a new proof can do without are dropped."""
    position, board = proven.position, proven.position.board
    # A lemma from another position may have ended the search before it found a smaller connection.
    afresh = Prover(capacity=64).line(position)
    line = proven = afresh if afresh.is_proven else proven
    side = mover(position) if proven.is_won else mover(position).other
    own = position.pieces[side]
    for spare in _groups(board, board.read_cells(proven.winners_cells) & ~board.read_cells(proven.carrier)):
        kept = own | board.read_cells(line.winners_cells) & ~spare
        if board.joins(kept, side):
            without = position._replace(pieces=replaced(position.pieces, side.other, board.everywhere ^ kept))
            trial = proven.prover.line(without)
            line = trial if trial.is_proven and trial.is_won == proven.is_won else line
    region = sum(
        group
        for group in _groups(board, own | board.read_cells(line.winners_cells))
        if board.joins(group, side)
    )
    cells = tuple(board.named(region & ~own))
    key = plain_win(line) if line.is_won else None
    return Connection(side, tuple(board.named(region & own)), cells, key if key in cells else None)


def _groups(board: Board, cells: int) -> Iterator[int]:
    while cells:
        group, before = cells & -cells, 0
        while group != before:
            group, before = board.spread(group) & cells, group
        cells ^= group
        yield group
