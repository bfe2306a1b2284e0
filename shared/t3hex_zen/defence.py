"""Chooses the move that is hardest to answer, in a position that is lost or nearly so.

The weights come from a logistic fit to the results of games against MoHex.
"""

from collections.abc import Iterator
from heapq import nlargest
from math import log2, sqrt
from random import Random
from statistics import fmean

from t3hex_zen.opponent import Opponent
from t3hex_zen.prover import Line, Prover

_NODES = 1 << 15
_DEFENCES, _ANSWERS, _LOOKS = 16, 4, 12
"""The moves that are compared, the answers that are weighed for each, and the most looks at one."""
_PLAYOUT_BATCHES, _PROVING_BATCHES = 2, 7
"""The work in one look at a defence."""

_WORTH_OF_A_DOUBLING = 0.075
"""A proof of twice the size costs the other side as many games, later on, as this chance of a slip at once."""
_WORTH_OF_A_CELL = 0.002
"""For each cell that the other side needs. It tells apart the wins that take no search."""
_DOUBT = 0.25
"""How far the score may be off after one look."""


class Defence:
    """One move, and its score: the mean worth of the likeliest answers to it."""

    def __init__(self, move: str, sequel: Line, random: Random) -> None:
        self.move, self.looks, self.score, self.is_settled = move, 0, 0.0, False
        self._sequel, self._opponent = sequel, Opponent(sequel, random)

    @property
    def doubt(self) -> float:
        return 0 if self.is_settled else _DOUBT / sqrt(self.looks)

    def look(self) -> Iterator[bool]:
        """Refines the score. It yields True after each batch of work."""
        for _ in range(_PLAYOUT_BATCHES):
            self._opponent.think()
            yield True
        odds = self._opponent.odds()
        lines = {
            answer: self._sequel.after(answer) for answer in nlargest(_ANSWERS, odds, key=odds.__getitem__)
        }
        for _ in range(_PROVING_BATCHES):
            if unproven := [answer for answer, line in lines.items() if not line.is_proven]:
                lines[max(unproven, key=lambda answer: odds[answer] / lines[answer].effort)].advance()
                yield True
        self.score = fmean(map(_worth, lines.values()), [odds[answer] for answer in lines])
        self.looks += 1
        self.is_settled = self.looks == _LOOKS or (self.looks > 1 and not unproven)


def _worth(line: Line) -> float:
    """Adds up the defender's chance after an answer, and the work that the other side has left."""
    cells = line.carrier if line.is_lost else line.cells
    return line.chance + _WORTH_OF_A_DOUBLING * log2(line.proof_size) + _WORTH_OF_A_CELL * len(cells)


class Defender:
    """Compares defences. Each has lemmas of its own, or the proof against one would make the next seem easy."""

    def __init__(self, line: Line, random: Random) -> None:
        self._random, self._tried = random, list[Defence]()
        start = Prover(line.prover.tuning, line.prover.graph.weights, _NODES).line(line.position)
        moves = line.cells
        sequels = {move: start.apart().after(move) for move in random.sample(moves, len(moves))}

        def resistance(move: str) -> tuple[float, int]:
            return sequels[move].proof_size * (1 + line.tries(move)), len(sequels[move].carrier)

        self._sequels = {move: sequels[move] for move in nlargest(_DEFENCES, sequels, key=resistance)}

    def steps(self) -> Iterator[bool]:
        """Looks in turn at a new defence, and again at the one that may be best. It yields True after each batch."""
        for move, sequel in self._sequels.items():
            self._tried.append(Defence(move, sequel, self._random))
            yield from self._tried[-1].look()
            if len(self._tried) > 2 and not (defence := self._most_hopeful()).is_settled:
                yield from defence.look()
        while not (defence := self._most_hopeful()).is_settled:
            yield from defence.look()

    def best_move(self) -> str:
        if seen := [each for each in self._tried if each.looks]:
            return max(seen, key=lambda each: each.score - each.doubt / 2).move
        return next(iter(self._sequels))

    def _most_hopeful(self) -> Defence:
        return max(self._tried, key=lambda each: each.score + each.doubt)
