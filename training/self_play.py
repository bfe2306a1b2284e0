"""Plays the search against itself, and extracts training samples from its graph."""

from collections.abc import Iterator

import numpy as np

from t3hex_zen.framing import empty_board
from t3hex_zen.kernels.appraisal import LOST, UNKNOWN, WON, appraise
from t3hex_zen.kernels.frame import SIZE
from t3hex_zen.kernels.graph import Graph, Node, child_for, node_for
from t3hex_zen.kernels.network import Floats, Weights
from t3hex_zen.kernels.proving import ProverTuning, deepen
from training.folder import SAMPLE, Samples

_TUNING = ProverTuning(exploration=1.5)
_SMALL_BOARDS = 0.08
_RANDOM_MOVES = (0, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 5, 6, 8, 10)
_NOISE = 0.15
_CARRIED_BACK = 0.5
"""The share of a position's value that is taken from how the game went on."""


def samples_of_a_game(weights: Weights, steps: int, random: np.random.Generator) -> Samples:
    graph = Graph.of(1 << (64 * (steps + 2)).bit_length(), weights)
    line = list(_play(graph, _opening(graph, random), steps, random))
    nodes = graph.nodes[: graph.used[0]]
    for number, best in reversed(line):
        if nodes[number]["verdict"] == UNKNOWN:
            later = -nodes[nodes[number]["child"][best]]["value"]
            nodes[number]["value"] += _CARRIED_BACK * (later - nodes[number]["value"])
    # A proven node gets no more visits, so it is sampled with a lower threshold.
    enough, visits = steps / 8, nodes["visits"]
    proven = (nodes["verdict"] != UNKNOWN) & (visits > 1) & (random.random(len(nodes)) < 2 * visits / enough)
    return np.array([_sample(graph, node) for node in nodes[proven | (visits >= enough)]], SAMPLE)


def _opening(graph: Graph, random: np.random.Generator) -> int:
    """Returns a random opening, preferring those that the network rates as even."""
    size, moves = 6 if random.random() < _SMALL_BOARDS else SIZE, random.choice(_RANDOM_MOVES)
    for _ in range(30):
        number = node_for(graph, *empty_board(size))
        for _ in range(moves):
            node = graph.nodes[number]
            if node["verdict"] == UNKNOWN:
                number = child_for(graph, number, int(random.choice(_cells(~(node["own"] | node["other"])))))
        if (
            graph.nodes[number]["verdict"] == UNKNOWN
            and random.random() < 1.1 - graph.nodes[number]["guess"] ** 2
        ):
            break
    return number


def _play(graph: Graph, number: int, steps: int, random: np.random.Generator) -> Iterator[tuple[int, int]]:
    """Plays one game, and yields each node with its best cell."""
    while (node := graph.nodes[number])["verdict"] == UNKNOWN:
        cells = _cells(node["moves"])
        node["prior"][cells] += _NOISE * (random.dirichlet(np.full(len(cells), 0.3)) - node["prior"][cells])
        deepen(graph, _TUNING, number, steps)
        if node["verdict"] != UNKNOWN:
            return
        cells = _cells(node["moves"])
        odds = node["tries"][cells] ** 1.5 + 0.01
        yield number, cells[np.argmax(odds)]
        number = child_for(graph, number, int(random.choice(cells, p=odds / odds.sum())))


def _sample(graph: Graph, node: Node) -> tuple[object, ...]:
    appraise(graph.workspace, node["own"], node["other"], graph.planes)
    return graph.planes.copy(), _policy(graph, node), node["value"]


def _policy(graph: Graph, node: Node) -> Floats:
    policy, tries = np.zeros(64, np.float32), node["tries"]
    if node["verdict"] == WON:
        policy[node["key"]] = 0.7
    elif node["verdict"] == LOST:
        policy += 0.3 * tries / tries.sum()
    else:
        # Visit counts lag behind values in a short search, so the target mixes in the values.
        cells = _cells(node["moves"])
        values = np.where(tries[cells], -graph.nodes["value"][node["child"][cells]], node["value"] - 0.1)
        gain = np.arctanh(0.95 * np.clip(values, -1, 1))
        improved = node["prior"][cells] * np.exp(4 * (gain - gain.max()))
        policy[cells] = (improved / improved.sum() + tries[cells] / max(tries[cells].sum(), 1)) / 2
    return policy


def _cells(cells: int) -> list[int]:
    return [cell for cell in range(64) if int(cells) >> cell & 1]
