"""Plays the search against itself until the game is cheap to prove, and then proves it."""

from collections.abc import Iterator

import numpy as np

from t3hex_zen.framing import empty_board
from t3hex_zen.kernels.prover.appraisal import UNKNOWN
from t3hex_zen.kernels.prover.frame import SIZE
from t3hex_zen.kernels.prover.graph import Graph, child_for, node_for
from t3hex_zen.kernels.prover.network import Weights
from t3hex_zen.kernels.prover.proving import ProverTuning, deepen
from training.samples import SAMPLE, Sampler, Samples, cells_of

_PLAYING, _PROVING = ProverTuning(exploration=1.5, haste=0.1), ProverTuning()
_SMALL_BOARDS = 0.05
_RANDOM_MOVES = (0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 5, 6, 8)
_NOISE = 0.15
_CARRIED_BACK = 0.5
"""The share of a position's value that is taken from how the game went on."""

_CHEAP = (5, 10)
"""The range from which each game draws the log₂ of the size of a proof that it will attempt."""


def samples_of_a_game(weights: Weights, steps: int, random: np.random.Generator) -> Samples:
    graph = Graph.of(1 << (64 * (steps + 2) + (8 << _CHEAP[1])).bit_length(), weights)
    line = list(_play(graph, _opening(graph, random), steps, random))
    nodes = graph.nodes[: graph.used[0]]
    for number, best in reversed(line):
        if nodes[number]["verdict"] == UNKNOWN:
            later = -nodes[nodes[number]["child"][best]]["value"]
            nodes[number]["value"] += _CARRIED_BACK * (later - nodes[number]["value"])
    return np.array(list(Sampler(graph, random).samples(steps // 8)), SAMPLE)


def _opening(graph: Graph, random: np.random.Generator) -> int:
    """Returns a random opening, preferring those that the network rates as even."""
    size, moves = 6 if random.random() < _SMALL_BOARDS else SIZE, random.choice(_RANDOM_MOVES)
    for _ in range(30):
        number = node_for(graph, *empty_board(size))
        for _ in range(moves):
            node = graph.nodes[number]
            if node["verdict"] == UNKNOWN:
                number = child_for(
                    graph, number, int(random.choice(cells_of(~(node["own"] | node["other"]))))
                )
        node = graph.nodes[number]
        if node["verdict"] == UNKNOWN and random.random() < 1.25 - node["guess"] ** 2:
            break
    return number


def _play(graph: Graph, number: int, steps: int, random: np.random.Generator) -> Iterator[tuple[int, int]]:
    """Plays one game, and yields each node with its best cell."""
    cheap = random.uniform(*_CHEAP)
    while (node := graph.nodes[number])["verdict"] == UNKNOWN:
        if node["cost"] < cheap and abs(node["value"]) > 0.7:
            deepen(graph, _PROVING, number, int(8 * 2**cheap))
            return
        cells = cells_of(node["moves"])
        node["prior"][cells] += _NOISE * (random.dirichlet(np.full(len(cells), 0.3)) - node["prior"][cells])
        # A side that is far behind tries every kind of move, as it does in a proof.
        is_hopeless = node["value"] < -0.8
        deepen(graph, _PLAYING, number, steps // 3 if is_hopeless else steps)
        if node["verdict"] != UNKNOWN:
            return
        cells = cells_of(node["moves"])
        odds = node["tries"][cells] ** (0.8 if is_hopeless else 1.5) + 0.01
        yield number, cells[np.argmax(odds)]
        number = child_for(graph, number, int(random.choice(cells, p=odds / odds.sum())))
