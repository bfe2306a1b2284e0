"""Proves the openings of 8 × 8 into a book's file, which grows as it goes and is all that a run needs to resume."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import numpy as np

from t3hex import T3, Side
from t3hex_zen.book import ENTRY, Book
from t3hex_zen.framing import framed
from t3hex_zen.kernels.prover.appraisal import UNKNOWN, WON
from t3hex_zen.kernels.prover.frame import SIZE
from t3hex_zen.kernels.prover.graph import Node, proof_of
from t3hex_zen.kernels.prover.network import Weights
from t3hex_zen.prover import Prover
from training.files import replace
from training.proofs import Attempt, Proof, other_view

START = T3.start(SIZE)
OPENINGS = START.board.cells[: SIZE * SIZE // 2]
"""The other half of the board is the same, turned through half a circle."""


class Builder:
    """Its threads take an opening each, and share the book."""

    def __init__(self, path: Path, book: Book, weights: Weights) -> None:
        """Starts the file again from this book, which drops an entry that was cut short."""
        self._path, self._book, self._weights = path, book, weights
        self._adding, self._stopped = threading.Lock(), False
        replace(path, lambda file: file.write(bytes(book)))

    def prove(self, openings: Sequence[str], threads: int) -> Iterator[str]:
        """Yields a line about each opening."""
        with ThreadPoolExecutor(threads) as pool:
            try:
                for done in as_completed([pool.submit(self._prove, opening) for opening in openings]):
                    yield done.result()
            finally:
                self._stopped = True

    def _prove(self, opening: str) -> str:
        began, cell = time.thread_time(), OPENINGS.index(opening)
        attempt = Attempt(*framed(START.play(opening)), self._weights)
        while attempt.root["verdict"] == UNKNOWN:
            if self._stopped:
                return f"{opening} was stopped"
            self._add(attempt.step(self._book), cell)
        if attempt.positions > 1:
            self._add([_proof_of_opening(attempt.root, cell)], cell)
        result = "loses" if attempt.root["verdict"] == WON else "wins"
        return f"{opening} {result}: {attempt.positions:,} positions in {time.thread_time() - began:.1f} s"

    def _add(self, proofs: Sequence[Proof], opening: int) -> None:
        if proofs:
            entries = np.array([(*proof, opening) for proof in proofs], ENTRY)
            with self._adding, self._path.open("ab") as file:
                file.write(entries.tobytes())
                self._book = Book(np.concatenate([self._book.entries, entries]))


def _proof_of_opening(after_it: Node, cell: int) -> Proof:
    stones, zone, key = proof_of(after_it)
    if after_it["verdict"] == WON:
        return stones, zone, key
    captured, _ = other_view(after_it["own"], after_it["other"])
    return 0, zone | captured, cell


def merged(books: Iterable[Book]) -> Book:
    """Keeps the first of equal proofs, so each entry still comes after those that it needs."""
    entries = np.concatenate([book.entries for book in books])
    _, firsts = np.unique(entries[["stones", "zone", "key"]], return_index=True)
    return Book(entries[np.sort(firsts)])


def covered(book: Book) -> list[str]:
    """The openings whose values follow from the book's entries with no search."""
    return [cell for cell in OPENINGS if Prover().line_by_book(START.play(cell), book, Side).is_proven]
