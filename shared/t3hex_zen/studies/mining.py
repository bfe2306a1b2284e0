"""Mines puzzles from games between imperfect players. It reads no clock, so a seed fixes the result."""

from collections.abc import Iterator
from itertools import cycle
from math import log2
from random import Random

from t3hex import T3, Position, Zen
from t3hex.analysis.puzzles import Puzzle
from t3hex_zen.encoding import mover
from t3hex_zen.engine import choose_move
from t3hex_zen.framing import framed
from t3hex_zen.master import plain_win
from t3hex_zen.prover import Line, Prover
from t3hex_zen.studies.carriers import connection_in
from t3hex_zen.tactics import blocks, wins_in_one

_SIZES = (4, 5, 6, 5, 6, 7, 5, 6, 7, 8)
"""The boards take turns in this order."""

_MOST_ANSWERS = 2
_FEWEST_MOVES = 6
_NODES = 1 << 13
"""The prover's capacity. A position is passed over if all its moves cannot be proved within it."""

_NETWORKS_SHARE = 0.6


def mine_puzzles(seed: int) -> Iterator[Puzzle]:
    """Yields puzzles without end, at most one from a game. No two are the same, even turned or mirrored."""
    random, seen = Random(seed), set[tuple[int, int, int]]()
    for size in cycle(_SIZES):
        for _ in range(100):  # The smallest board runs out of puzzles.
            fresh = (each for each in _shuffled_game(size, random) if _identity(each) not in seen)
            if puzzle := next(filter(None, map(_puzzle_in, fresh)), None):
                seen.add(_identity(puzzle.position))
                yield puzzle
                break


def _shuffled_game(size: int, random: Random) -> list[Position]:
    """Plays a game, and returns those of its positions that are past the opening and have no obvious move."""
    prover, positions = Prover(capacity=_NODES), []
    position = T3.start(size).play(random.choice(T3.start(size).legal_moves))
    while not wins_in_one(position):
        if len(position.moves) >= size - 1 and not blocks(position):
            positions.append(T3.set_up(size, position.stones, mover(position)))
        if (odds := prover.line(position).priors) and random.random() < _NETWORKS_SHARE:
            [move] = random.choices(list(odds), list(odds.values()))
        else:
            move = choose_move(
                position, Zen.CALM, seed=random.getrandbits(63), keep_thinking=lambda: False, swap=False
            )
        position = position.play(move)
    return [
        each for each in random.sample(positions, len(positions)) if len(each.legal_moves) >= _FEWEST_MOVES
    ]


def _identity(position: Position) -> tuple[int, int, int]:
    """The same for a position that is turned by half, or mirrored with the sides exchanged."""
    cells = position.board.cells
    opposite = dict(zip(cells, reversed(cells), strict=True))
    first, second = ([opposite[cell] for cell in stones] for stones in position.stones)
    turned = T3.set_up(position.size, (first, second), mover(position))
    return position.size, *min(framed(position), framed(turned))


def _puzzle_in(position: Position) -> Puzzle | None:
    line = Prover(capacity=_NODES).line(position)
    line.think(lambda: True)
    if not line.is_won:
        return None
    effort, answers, refutations = line.effort, dict[str, Line](), dict[str, str]()
    sequels = {move: line.after(move) for move in line.cells}
    for move, sequel in sorted(sequels.items(), key=lambda item: item[1].chance):
        sequel.think(lambda: True)
        if sequel.is_lost:
            answers[move] = sequel
        if not sequel.is_proven or len(answers) > _MOST_ANSWERS:
            return None
    for move, sequel in sequels.items():
        if sequel.is_won:
            refutations[move] = plain_win(sequel)
    needed = min(len(connection_in(sequel).cells) for sequel in answers.values())
    difficulty = needed + 2 * log2(effort) + len(sequels) / 4
    return Puzzle(position, tuple(sorted(answers)), refutations, round(difficulty, 2))
