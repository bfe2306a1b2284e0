"""The book: proofs on 8 × 8 that are too long to find in a move's time.

Each entry is the lemma of a whole proof (see `lemmas.py`): with these stones, the mover wins by taking the key,
and needs no cell outside the zone. An entry follows from those before it by a short search.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.prover.inferior import dead_cells, filled
from t3hex_zen.kernels.prover.lemmas import GIVEN

ENTRY = np.dtype([("stones", "<i8"), ("zone", "<i8"), ("key", "u1"), ("opening", "u1")])
"""A book's file is the header, and then a row of these. The opening is the one whose proof first needed the entry."""

HEADER = b"t3hex book 1\n"

Entries = NDArray[np.void]

_REVERSED_BYTES = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little"))
_COST_OF_AN_INTRUDER = 3


class Book:
    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self._zones = np.ascontiguousarray(entries["zone"])

    @staticmethod
    def of(data: bytes) -> "Book":
        """Leaves out a last entry that is cut short. Raises ValueError for any other kind of file."""
        if not data.startswith(HEADER):
            raise ValueError("It is not a book.")
        return Book(np.frombuffer(data, ENTRY, (len(data) - len(HEADER)) // ENTRY.itemsize, len(HEADER)))

    def __bytes__(self) -> bytes:
        return HEADER + self.entries.tobytes()

    def nearest(self, views: Iterable[tuple[int, int]], before: int | None = None) -> NDArray[np.int64]:
        """The lemmas that are closest to holding for some players, each given as its pieces and the other side's.

        They are columns of stones, zone and key, the closest first. `before` leaves out the entries from there on.
        """
        found = []
        for pieces in views:
            own, other, _ = filled(*pieces)
            dead = dead_cells(own, other) & other
            view = np.array([own | dead, other ^ dead])
            found.append(self._within_reach(view, before))
            found.append(turned := self._within_reach(rotated(view), before))
            turned[:2], turned[2] = rotated(turned[:2]), 63 - turned[2]
        lemmas = np.concatenate(found, axis=1)
        return lemmas[:3, np.argsort(lemmas[3].astype(np.uint8), kind="stable")[:GIVEN]]

    def _within_reach(self, view: NDArray[np.int64], before: int | None) -> NDArray[np.int64]:
        """One of the other side's pieces may be in the zone, since it can perhaps be killed."""
        own, other = view
        intruders = _counts(self._zones[:before] & other)
        near = np.flatnonzero(intruders <= 1)
        distances = _counts(self.entries["stones"][near] & ~own) + _COST_OF_AN_INTRUDER * intruders[near]
        nearest = np.argsort(distances, kind="stable")[:GIVEN]
        entries = self.entries[near[nearest]]
        return np.array([entries["stones"], entries["zone"], entries["key"], distances[nearest]])


def rotated(sets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Turns sets of cells through half a circle, which reverses their bits."""
    return _REVERSED_BYTES[sets.byteswap().view(np.uint8)].view(np.int64)


def _counts(sets: NDArray[np.int64]) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = np.bitwise_count(sets.view(np.uint64))
    return counts


@cache
def shipped_book() -> Book:
    return Book.of((files(__package__) / "book.bin").read_bytes())
