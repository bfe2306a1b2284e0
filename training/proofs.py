"""Proves a position in jobs: searches that are short enough for Zen to repeat in a move's time.

One graph holds the top of the proof. Each position that it adds gets a job, which proves it or says how far off
that is. The book has all that was proven, so an attempt that starts again soon finds where the last one was.
"""

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.book import Book
from t3hex_zen.kernels.compiling import kernel
from t3hex_zen.kernels.prover.appraisal import UNKNOWN, WON
from t3hex_zen.kernels.prover.frame import transposed
from t3hex_zen.kernels.prover.graph import Graph, Node, node_for, proof_of
from t3hex_zen.kernels.prover.lemmas import NO_KEY, give
from t3hex_zen.kernels.prover.network import Weights
from t3hex_zen.kernels.prover.proving import ProverTuning, back_up, deepen, descend
from t3hex_zen.prover import TUNING

_JOB_POSITIONS = 4000
"""A job stops once it expects to need more than this."""

_STEPS = 50
_OPTIMISM = 3
"""The positions that a search looks at, for each that ends up in its proof."""

_WORTH_KEEPING = 100
"""The least size of a proof in the book."""

Proof = tuple[int, int, int]
"""Stones, zone and key."""


class Attempt:
    def __init__(self, own: int, other: int, weights: Weights) -> None:
        self._top = Graph.of(1 << 20, weights)
        self._job = Graph.of(1 << 13, weights)._replace(lemmas=self._top.lemmas)
        self._pieces, self._root = (own, other), 0
        self.positions = 0

    @property
    def root(self) -> Node:
        node: Node = self._top.nodes[self._root]
        return node

    def step(self, book: Book) -> list[Proof]:
        """Runs at most one job. Returns the new proofs that are worth keeping, each after those that it needs."""
        top, used = self._top, self._top.used[0]
        if used == len(top.nodes):
            raise MemoryError("The top of the proof is full. Start again, from the book so far.")
        if self._root:
            depth = _descend(top, TUNING, self._root)
        else:
            depth, self._root = 0, node_for(top, *self._pieces)
            top.path[0] = self._root
        leaf = top.nodes[top.path[depth]]
        proofs = self._run_job(leaf, book) if top.used[0] > used and leaf["verdict"] == UNKNOWN else []
        _back_up(top, depth)
        return proofs + _worth_keeping(top.nodes[top.path[:depth]])

    def _run_job(self, leaf: Node, book: Book) -> list[Proof]:
        job, own, other = self._job, leaf["own"], leaf["other"]
        give(job.lemmas, book.nearest([(own, other), other_view(own, other)]))
        job.forget()
        node = job.nodes[number := node_for(job, own, other)]
        while node["verdict"] == UNKNOWN:
            deepen(job, TUNING, number, _STEPS)
            if job.used[0] + _OPTIMISM * 2 ** node["cost"] > _JOB_POSITIONS:
                break
        self.positions += int(job.used[0]) - 1
        for field in ("verdict", "key", "carrier", "must_play", "moves", "value", "cost", "size"):
            leaf[field] = node[field]
        leaf["guess"], leaf["cost_guess"] = node["value"], node["cost"]
        if node["verdict"] == UNKNOWN:
            is_open = np.int64(node["moves"]) >> np.arange(64) & 1
            prior, tries = node["prior"] * is_open, node["tries"] * is_open
            leaf["prior"] = (prior / prior.sum() + tries / max(tries.sum(), 1)) / 2
        return _worth_keeping(job.nodes[: job.used[0]])


def _worth_keeping(nodes: NDArray[Node]) -> list[Proof]:
    kept = nodes[(nodes["verdict"] == WON) & (nodes["key"] != NO_KEY) & (nodes["size"] >= _WORTH_KEEPING)]
    return [proof_of(node) for node in kept[np.argsort(kept["size"], kind="stable")]]


@kernel
def other_view(own: int, other: int) -> tuple[int, int]:
    return transposed(other), transposed(own)


@kernel
def _descend(graph: Graph, tuning: ProverTuning, root: int) -> int:
    return descend(graph, tuning, root)


@kernel
def _back_up(graph: Graph, depth: int) -> None:
    back_up(graph, depth)
