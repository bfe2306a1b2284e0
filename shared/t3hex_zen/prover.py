"""The prover for T-3 Hex: a best-first search of a graph of positions, guided by the network."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import NamedTuple

import numpy as np

from t3hex import Position, Side
from t3hex_zen.book import Book
from t3hex_zen.encoding import mover
from t3hex_zen.framing import frame_cells, framed
from t3hex_zen.kernels.prover.appraisal import LOST, UNKNOWN, WON
from t3hex_zen.kernels.prover.frame import SIZE
from t3hex_zen.kernels.prover.graph import Graph, Node, child_for, node_for
from t3hex_zen.kernels.prover.lemmas import NO_KEY, give, new_lemmas
from t3hex_zen.kernels.prover.network import Weights
from t3hex_zen.kernels.prover.proving import ProverTuning, deepen
from t3hex_zen.weights import trained_weights

STEPS = 10
"""The number of descents between two calls of `keep_thinking`."""

MOST_NODES = 1 << 17
TUNING = ProverTuning()

_RESERVE = 4400
"""Nodes that the search leaves free: enough for every move, and every answer to it."""


class Prover:
    def __init__(
        self, tuning: ProverTuning = TUNING, weights: Weights | None = None, capacity: int = 0
    ) -> None:
        self.graph, self.tuning = Graph.of(capacity or MOST_NODES, weights or trained_weights()), tuning

    @property
    def free_nodes(self) -> int:
        return len(self.graph.nodes) - int(self.graph.used[0])

    def line(self, position: Position) -> "Line":
        self.need_room()
        return Line(self, position, node_for(self.graph, *framed(position)))

    def line_by_book(self, position: Position, book: Book, sides: Iterable[Side]) -> "Line":
        """Like `line`, but the search is first given the book's nearest proofs for these sides."""
        if position.size != SIZE:
            return self.line(position)
        give(self.graph.lemmas, book.nearest(framed(position, side) for side in sides))
        line = self.line(position)
        # After a move that the proof ignores, such as one into captured cells, the way back may be an unlikely move.
        for move in [] if line.is_proven else line.open_moves:
            line.after(move)
        return line

    def need_room(self) -> None:
        """Raises if the graph is full, because the kernels do not check bounds."""
        if not self.free_nodes:
            raise MemoryError("The graph is full.")


class Line(NamedTuple):
    """An unfinished position, and its node. The swap is not among its moves."""

    prover: Prover
    position: Position
    number: int

    @property
    def is_won(self) -> bool:
        return bool(self._node["verdict"] == WON)

    @property
    def is_lost(self) -> bool:
        return bool(self._node["verdict"] == LOST)

    @property
    def is_proven(self) -> bool:
        return bool(self._node["verdict"] != UNKNOWN)

    @property
    def is_stuck(self) -> bool:
        """Whether the graph is too full for more search."""
        return self.prover.free_nodes < _RESERVE

    @property
    def chance(self) -> float:
        return (float(self._node["value"]) + 1) / 2

    @property
    def effort(self) -> int:
        return int(self._node["visits"])

    @property
    def proof_size(self) -> float:
        """Estimates the positions in a proof: half of those searched, and those still to come."""
        return self.effort / 2 + 2 ** float(self._node["cost"])

    @property
    def cells(self) -> list[str]:
        """The empty cells."""
        return list(self.position.board.named(~(self.position.pieces[0] | self.position.pieces[1])))

    @property
    def proven_losses(self) -> list[str]:
        """In an unproven position, the moves that lie outside the carrier of some refutation.

        A move into the other side's captured cells is not one: it may have to be answered, and so keep a win.
        """
        node = self._node
        return self._cells_in(~(node["must_play"] | node["other"])) if node["carrier"] else []

    @property
    def has_choice(self) -> bool:
        return bool(np.bitwise_count(self._node["moves"].view(np.uint64)) > 1)

    @property
    def open_moves(self) -> list[str]:
        """In an unproven position, the moves still in question, the favourite first."""
        tries, prior = self._node["tries"], self._node["prior"]
        moves = self._cells_in(self._node["moves"])
        return sorted(moves, key=lambda move: (-tries[self._cell(move)], -prior[self._cell(move)]))

    @property
    def proven_wins(self) -> list[str]:
        """In a won position, the moves that its proof shows to win."""
        key = int(self._node["key"])
        return self.cells if key == NO_KEY else self._cells_in(np.int64(1) << key)

    @property
    def carrier(self) -> list[str]:
        """In a proven position, the live cells that the winner needs."""
        return self._cells_in(self._node["carrier"])

    @property
    def winners_cells(self) -> list[str]:
        """In a proven position, all the empty cells that the winner needs, its captured ones included."""
        return self._cells_in(self._node["carrier"] | self._node["own" if self.is_won else "other"])

    @property
    def priors(self) -> dict[str, float]:
        """The network's odds for the moves that the connections left open. Empty if they gave a proof."""
        odds = {move: float(self._node["prior"][self._cell(move)]) for move in self.cells}
        return {move: each for move, each in odds.items() if each}

    def tries(self, move: str) -> int:
        return int(self._node["tries"][self._cell(move)])

    def after(self, move: str) -> "Line":
        """Returns the line after a move, which must not finish the game."""
        position, cell = self.position.after(mover(self.position), move), self._cell(move)
        if (self._node["own"] | self._node["other"]) >> cell & 1:
            return self.prover.line(position)
        self.prover.need_room()
        return Line(self.prover, position, child_for(self.prover.graph, self.number, cell))

    def apart(self) -> "Line":
        """The same line, in a search that shares the graph but starts with no lemmas and keeps its own."""
        prover = copy(self.prover)
        prover.graph = prover.graph._replace(lemmas=new_lemmas())
        return self._replace(prover=prover)

    def advance(self) -> bool:
        """Runs one batch of descents. Returns False once the position is proven or the graph is full."""
        if self.is_proven or self.is_stuck:
            return False
        deepen(self.prover.graph, self.prover.tuning, self.number, STEPS)
        return not self.is_proven

    def think(self, keep_thinking: Callable[[], bool]) -> None:
        while self.advance() and keep_thinking():
            pass

    def try_to_prove(self, batches: int, keep_thinking: Callable[[], bool]) -> None:
        for _ in range(batches):
            if self.is_proven or not keep_thinking():
                break
            self.advance()

    @property
    def _node(self) -> Node:
        node: Node = self.prover.graph.nodes[self.number]
        return node

    def _cell(self, move: str) -> int:
        return frame_cells(self.position.board, mover(self.position))[move]

    def _cells_in(self, cells: np.int64) -> list[str]:
        places, bits = frame_cells(self.position.board, mover(self.position)), int(cells)
        return [move for move in self.cells if bits >> places[move] & 1]
