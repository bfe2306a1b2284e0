"""Runs one Monte Carlo tree search, decides when to stop, and picks the move."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from t3hex import Position
from t3hex_zen.encoding import mover_first, word
from t3hex_zen.kernels.playout import Model, Scratch
from t3hex_zen.kernels.tree import ROOT, UNPROVEN, Root, Tree, Tuning, grow

BATCH = 400
"""The number of playouts between two calls of `keep_thinking`."""

MOST_PLAYOUTS = 4_000_000
"""The limit stays well below 2²⁴, where adding 1 to the tree's 32-bit floats has no effect."""

MOST_NODES = 1 << 20
TUNING = Tuning()

_ENOUGH_TO_JUDGE = 40_000
_DECIDED_RATE = 0.995


class Search:
    """Compares some cells in a position where the mover has no win in one."""

    def __init__(
        self,
        position: Position,
        cells: Sequence[str],
        model: Model,
        random: Random,
        capacity: int = MOST_NODES,
    ) -> None:
        self._board, self._model = position.board, model
        choices = word(sum(position.board.bits[cell] for cell in cells))
        self._root = Root(*mover_first(position), len(position.moves), choices)
        self._tree = Tree.of(capacity)
        self._scratch = Scratch.seeded(random.getrandbits(63))
        # The root is expanded first, so its children follow it.
        self._children = slice(ROOT + 1, ROOT + 1 + len(cells))

    @property
    def playouts(self) -> int:
        return int(self._tree.visits[ROOT])

    def run(self, playouts: int) -> None:
        grow(self._tree, self._model, TUNING, self._root, self._scratch, playouts)

    def think(self, keep_thinking: Callable[[], bool]) -> None:
        self.run(BATCH)
        while not self._is_settled() and keep_thinking():
            self.run(BATCH)

    def best_move(self) -> str:
        """A proven win, else the most visited move not proven to lose, else the one that held longest."""
        tree, side = self._tree, self._root.side
        winners, visits = tree.winner[self._children], tree.visits[self._children]
        best = np.lexsort((tree.wins[self._children], visits, winners == UNPROVEN, winners == side))[-1]
        return self._board.cells[int(tree.cell[self._children][best])]

    def shares(self) -> dict[str, float]:
        """Returns each move's share of the playouts."""
        cells, visits = self._tree.cell[self._children], self._tree.visits[self._children]
        total = max(float(visits.sum()), 1)
        return {
            self._board.cells[int(cell)]: float(each) / total
            for cell, each in zip(cells, visits, strict=True)
        }

    def _is_settled(self) -> bool:
        tree, playouts = self._tree, self.playouts
        if tree.branch_winner[ROOT, self._root.side] != UNPROVEN:
            return True
        open_moves = tree.winner[self._children] == UNPROVEN
        if np.count_nonzero(open_moves) == 1:
            return True
        if playouts < _ENOUGH_TO_JUDGE:
            return False
        visits, wins = tree.visits[self._children][open_moves], tree.wins[self._children][open_moves]
        second, best = np.argsort(visits)[-2:]
        return bool(
            visits[best] - visits[second] >= MOST_PLAYOUTS - playouts
            or wins[best] >= _DECIDED_RATE * visits[best]
        )
