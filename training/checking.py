"""Checks a book's entries, each by a fresh search that is given only the entries before it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from t3hex_zen.book import Book
from t3hex_zen.kernels.prover.appraisal import LOST
from t3hex_zen.kernels.prover.graph import Graph, after, node_for
from t3hex_zen.kernels.prover.lemmas import give, new_lemmas
from t3hex_zen.kernels.prover.network import Weights
from t3hex_zen.kernels.prover.proving import deepen
from t3hex_zen.prover import MOST_NODES, TUNING

_ENTRIES_AT_ONCE = 200


def positions_to_prove(
    book: Book, indexes: Sequence[int], weights: Weights, threads: int = 1
) -> list[int | None]:
    """For each of these entries, the size of the search that proves it, or None if it is false or out of reach."""

    def check(start: int) -> list[int | None]:
        return list(
            map(_Checker(book, weights).positions_to_prove, indexes[start : start + _ENTRIES_AT_ONCE])
        )

    with ThreadPoolExecutor(threads) as pool:
        return [count for some in pool.map(check, range(0, len(indexes), _ENTRIES_AT_ONCE)) for count in some]


class _Checker:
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
