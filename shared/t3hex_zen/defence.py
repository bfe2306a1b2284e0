"""Chooses the move that is hardest to answer, in a position that is proven lost."""

from collections.abc import Callable
from math import log
from random import Random

from t3hex_zen.encoding import model_of
from t3hex_zen.prover import Line
from t3hex_zen.search import BATCH, Search
from t3hex_zen.tactics import blocks, living_moves, wins_in_one

_DEFENCES = 10
_ANSWERS = 3
_PLAYOUT_BATCHES = 15
_PROVING_BATCHES = 25
_WORTH_OF_A_SLIP = 2


def hardest_defence(line: Line, random: Random, keep_thinking: Callable[[], bool]) -> str:
    """Prefers a move that took long to refute, and whose most natural answers are wrong."""
    moves = line.winners_cells or line.cells
    sequels = {move: line.after(move) for move in random.sample(moves, len(moves))}
    # A move that was refuted by another move's proof has no effort of its own, and counts as easy.
    efforts = {move: sequel.effort for move, sequel in sequels.items()}
    moves = sorted(
        sequels, key=lambda move: (-efforts[move], sequels[move].is_proven, -len(sequels[move].carrier))
    )
    hardness = {moves[0]: 0.0}
    for move in moves[:_DEFENCES]:
        length = log(1 + efforts[move])
        if length * (1 + _WORTH_OF_A_SLIP) <= max(hardness.values()):
            break
        slip = _chance_of_a_slip(sequels[move], random, keep_thinking)
        if not keep_thinking():
            break
        hardness[move] = length * (1 + _WORTH_OF_A_SLIP * slip)
    return max(hardness, key=hardness.__getitem__)


def _chance_of_a_slip(line: Line, random: Random, keep_thinking: Callable[[], bool]) -> float:
    if wins_in_one(line.position):
        return 0
    odds, slip = _likely_answers(line, random, keep_thinking), 0.0
    for answer in sorted(odds, key=odds.__getitem__, reverse=True)[:_ANSWERS]:
        sequel = line.after(answer)
        sequel.try_to_prove(_PROVING_BATCHES, keep_thinking)
        slip += odds[answer] * sequel.chance
    return slip


def _likely_answers(line: Line, random: Random, keep_thinking: Callable[[], bool]) -> dict[str, float]:
    """Estimates how likely each answer is from a player who proves nothing, by playouts and the network's priors."""
    position, priors = line.position, line.priors
    cells = list(priors) or blocks(position) or living_moves(position)
    search = Search(position, cells, model_of(position.board, dice=False, closed_centre=False), random)
    for _ in range(_PLAYOUT_BATCHES):
        search.run(BATCH)
        if not keep_thinking():
            break
    return {move: (2 * share + priors.get(move, share)) / 3 for move, share in search.shares().items()}
