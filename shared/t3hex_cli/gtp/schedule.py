"""Which games a match is made of."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from math import perm
from random import Random
from typing import NamedTuple, TypeAlias

from t3hex.refusals import Reason, Refusal
from t3hex.rules import Board, Side

Opening: TypeAlias = tuple[str, ...]


class Fixture(NamedTuple):
    number: int
    """From 1."""
    round: int
    """The same for the games that play one opening from each side."""
    opening: Opening
    first_side: Side
    """The side of the first engine."""


def schedule(openings: Iterable[Opening], games: int, sides: Sequence[Side] = tuple(Side)) -> list[Fixture]:
    """Lists the fixtures. The first engine plays each opening once from each of `sides`."""
    pairings = ((turn, opening, side) for turn, opening in enumerate(openings) for side in sides)
    return [Fixture(number, *pairing) for number, pairing in enumerate(islice(pairings, games), 1)]


def every_opening(size: int) -> Iterator[Opening]:
    """Yields every one-move opening, in an endless cycle."""
    return cycle((cell,) for cell in Board.of(size).cells)


def random_openings(size: int, moves: int, seed: int) -> Iterator[Opening]:
    """Yields random openings, and repeats none until all have been used."""
    if moves > (most := 2 * size - 2):
        message = f"An opening on {size} × {size} has at most {most} moves, or it could end the game."
        raise Refusal(Reason.BAD_REQUEST, message)
    cells, random = Board.of(size).cells, Random(seed)
    seen: set[Opening] = set()
    while True:
        if len(seen) == perm(len(cells), moves):
            seen.clear()
        if (opening := tuple(random.sample(cells, moves))) not in seen:
            seen.add(opening)
            yield opening
