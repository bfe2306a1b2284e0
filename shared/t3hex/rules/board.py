"""The empty rhombus: its cells, their names and neighbours, and chains across it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from string import ascii_lowercase

from t3hex.refusals import Reason, Refusal, UnreadableMove, quoted
from t3hex.rules.sides import BySide, Side

SWAP = "swap"
SIZES = range(2, 20)

_CELL = re.compile(r"[a-z][0-9]{1,3}")


class Board:
    """The geometry of one size. A set of cells is an integer whose bit `row * size + column` is that cell."""

    __slots__ = ("_lines", "_not_left", "_not_right", "bits", "cells", "edges", "everywhere", "size")

    def __init__(self, size: int) -> None:
        self.size = size
        self.cells = tuple(f"{column}{row + 1}" for row in range(size) for column in ascii_lowercase[:size])
        self.bits = {cell: 1 << index for index, cell in enumerate(self.cells)}
        self.everywhere = (1 << size * size) - 1
        top = (1 << size) - 1
        left = sum(1 << row * size for row in range(size))
        bottom, right = top << size * (size - 1), left << size - 1
        self.edges: BySide[tuple[int, int]] = ((top, bottom), (left, right))
        self._lines = ([top << size * row for row in range(size)], [left << column for column in range(size)])
        self._not_left = self.everywhere ^ left
        self._not_right = self.everywhere ^ right

    @staticmethod
    @cache
    def of(size: int) -> "Board":
        if size not in SIZES:
            message = f"A board is from {SIZES[0]} to {SIZES[-1]} cells wide, not {size}."
            raise Refusal(Reason.BOARD_NOT_OFFERED, message)
        return Board(size)

    def __repr__(self) -> str:
        return f"Board.of({self.size})"

    def read_move(self, text: str) -> str:
        """Normalises a typed move to the form that logs use, `c3` or `swap`."""
        move = text.strip().lower() if text.strip().isascii() else ""
        if move in self.bits or move == SWAP:
            return move
        if _CELL.fullmatch(move):
            raise UnreadableMove(f"{move} is off the board, which runs from a1 to {self.cells[-1]}.")
        raise UnreadableMove(f"{quoted(text)} is not a move. Give a column letter and a row number, like b2.")

    def read_cells(self, texts: Iterable[str]) -> int:
        """The set of these typed cells."""
        cells = {self.read_move(text) for text in texts}
        if SWAP in cells:
            raise UnreadableMove("A stone goes on a cell, like b2, and swap is not a cell.")
        return sum(self.bits[cell] for cell in cells)

    def mirrored(self, cell: str) -> str:
        """The cell with column and row exchanged."""
        row, column = divmod(self.bits[cell].bit_length() - 1, self.size)
        return self.cells[column * self.size + row]

    def neighbours(self, cell: str) -> tuple[str, ...]:
        return tuple(self.named(self.spread(self.bits[cell]) ^ self.bits[cell]))

    def named(self, cells: int) -> Iterator[str]:
        """The names of a set of cells, in reading order."""
        return (cell for cell, bit in self.bits.items() if cells & bit)

    def spread(self, cells: int) -> int:
        """These cells and all that touch them."""
        east = cells | (cells & self._not_right) << 1
        west = cells | (cells & self._not_left) >> 1
        return (east | west | east >> self.size | west << self.size) & self.everywhere

    def joins(self, pieces: int, side: Side) -> bool:
        """Whether these pieces hold a chain between the side's edges."""
        for line in self._lines[side]:  # A chain crosses every line, and most sets of pieces miss one.
            if not pieces & line:
                return False
        near, far = self.edges[side]
        reached, before = pieces & near, 0
        while reached != before:
            if reached & far:
                return True
            reached, before = self.spread(reached) & pieces, reached
        return False

    def shortest_chain(self, pieces: int, side: Side) -> tuple[str, ...]:
        """Returns a shortest chain, starting at the top or left edge, or () if there is none.

        Logs store this chain, so the tie-break is fixed for ever: each step takes the first cell in
        reading order that is still on a shortest chain.
        """
        near, far = self.edges[side]
        rings = [pieces & far]
        while not rings[-1] & near:
            pieces &= ~rings[-1]
            rings.append(self.spread(rings[-1]) & pieces)
            if not rings[-1]:
                return ()
        chain = []
        for ring in reversed(rings):
            choices = ring & near
            step = choices & -choices
            chain.append(self.cells[step.bit_length() - 1])
            near = self.spread(step)
        return tuple(chain)
