"""Checks a book's entries, each by a fresh search that is given only the entries before it."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from t3hex_zen.book import Book
from t3hex_zen.kernels.prover.appraisal import LOST
from t3hex_zen.kernels.prover.graph import Graph, after, node_for
from t3hex_zen.kernels.prover.lemmas import give, new_lemmas
from t3hex_zen.kernels.prover.network import Weights
from t3hex_zen.kernels.prover.proving import deepen
from t3hex_zen.prover import MOST_NODES, TUNING


def positions_to_prove(
    book: Book, indexes: Sequence[int], weights: Weights, threads: int = 1
) -> Iterator[int | None]:
    """For each of these entries, the size of the search that proves it, or None if it is false or out of reach."""
    checker = _Checker(book, weights)
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(checker.positions_to_prove, indexes)


class _Checker(threading.local):
    """Each thread has its own graph."""

    def __init__(self, book: Book, weights: Weights) -> None:
        self._book, self._graph, self._no_lemmas = book, Graph.of(MOST_NODES, weights), new_lemmas()

    def positions_to_prove(self, index: int) -> int | None:
        """The other side is given every cell outside the entry's zone."""
        graph, (stones, zone, key, _) = self._graph, self._book.entries[index].tolist()
        if stones & ~zone or key >= 64 or not (zone ^ stones) >> key & 1:
            return None
        graph.forget()
        graph.lemmas[:] = self._no_lemmas
        give(graph.lemmas, self._book.nearest([(stones, ~zone)], before=index))
        root = node_for(graph, *after(stones, ~zone, key))
        deepen(graph, TUNING, root, MOST_NODES - 2)
        return int(graph.used[0]) - 1 if graph.nodes[root]["verdict"] == LOST else None
