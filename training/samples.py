"""Extracts training samples from the graph of a search."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.prover.appraisal import LOST, UNKNOWN, WON, appraise
from t3hex_zen.kernels.prover.graph import Graph, Node, after, node_for
from t3hex_zen.kernels.prover.lemmas import NO_KEY, new_lemmas
from t3hex_zen.kernels.prover.network import PLANES, Floats
from t3hex_zen.kernels.prover.proving import ProverTuning, deepen

SAMPLE = np.dtype(
    [
        ("planes", np.int64, PLANES),
        ("policy", np.float16, 64),  # Its sum is the sample's weight in the policy loss.
        ("value", np.float16),
        ("cost", np.float16),
    ]
)
Samples = NDArray[np.void]
Sample = tuple[NDArray[np.int64], Floats, float, float]

_TUNING = ProverTuning()
_ALWAYS_SAMPLED = 24
"""A smaller proof is sampled in proportion to its size."""

_CANDIDATES, _LEAST_PRIOR = 4, 0.015
_SECOND_OPINIONS = 0.12
_BY_VALUE, _BY_COST = 4, 1.5
"""How sharply a target prefers a better value, and a smaller proof."""


class Sampler:
    def __init__(self, graph: Graph, random: np.random.Generator) -> None:
        self._graph, self._random = graph, random
        self._trial = Graph.of(1 << 9, graph.weights)
        self._no_lemmas = new_lemmas()

    def samples(self, enough: int) -> Iterator[Sample]:
        """Samples the proofs, and the open positions that have enough visits."""
        nodes = self._graph.nodes[1 : self._graph.used[0]]
        drawn = self._random.random(len(nodes)) * _ALWAYS_SAMPLED < nodes["size"]
        proven = (nodes["verdict"] != UNKNOWN) & (nodes["visits"] > 1) & drawn
        for node in nodes[proven | (nodes["visits"] >= enough)]:
            if (planes := self._planes(node)) is None:
                continue
            if node["verdict"] == WON:
                yield from self._samples_of_a_win(node, planes)
            else:
                yield planes, self._policy(node), node["value"], _whole_cost(node)

    def _planes(self, node: Node) -> NDArray[np.int64] | None:
        trial = self._trial
        known = appraise(trial.workspace, self._no_lemmas, node["own"], node["other"], trial.planes)
        return trial.planes.copy() if known.verdict == UNKNOWN else None

    def _policy(self, node: Node) -> Floats:
        policy, tries = np.zeros(64, np.float32), node["tries"]
        children = self._graph.nodes[node["child"]]
        if node["verdict"] == LOST:
            sizes = children["size"] * (children["verdict"] == WON)
            policy += 0.5 * sizes / max(sizes.sum(), 1)
            return policy
        # Visit counts lag behind values in a short search, so the target mixes in the values.
        cells = cells_of(node["moves"])
        values = np.where(tries, -children["value"], node["value"] - 0.1)[cells]
        saved = np.where(tries, node["cost"] - children["cost"], -1)[cells] * max(node["value"], 0) ** 3
        improved = _improved(node["prior"][cells], values, saved)
        policy[cells] = (improved + tries[cells] / max(tries[cells].sum(), 1)) / 2
        return policy

    def _samples_of_a_win(self, node: Node, planes: NDArray[np.int64]) -> Iterator[Sample]:
        """Compares the winning move with the other likely ones, to learn which is quickest to prove."""
        key, policy = int(node["key"]), np.zeros(64, np.float32)
        likely = [
            cell for cell in np.argsort(-node["prior"])[:_CANDIDATES] if node["prior"][cell] > _LEAST_PRIOR
        ]
        rivals = [int(cell) for cell in likely if cell != key]
        if key != NO_KEY:
            cells, steps = [key, *rivals], min(int(node["size"]) // 8, 8) if rivals else 0
            trials = [self._tried(node, cell, steps) for cell in cells]
            values = np.array([1, *(-trial["value"] for trial in trials[1:])])
            saved = -np.array([_whole_cost(trial) for trial in trials])
            policy[cells] = _improved(np.sqrt(node["prior"][cells] + _LEAST_PRIOR), values, saved)
        yield planes, policy, WON, _whole_cost(node)
        # The network must also learn the cost of the moves that it would not choose.
        if rivals and node["size"] < 64 and self._random.random() < _SECOND_OPINIONS:
            trial = self._tried(node, int(self._random.choice(rivals)), 250)
            if (its_planes := self._planes(trial)) is not None:
                yield its_planes, np.zeros(64, np.float32), trial["value"], _whole_cost(trial)

    def _tried(self, node: Node, cell: int, steps: int) -> Node:
        """Searches a move afresh, since lemmas from the proof of one move would flatter the next."""
        trial = self._trial
        trial.forget()
        trial.lemmas[:] = self._no_lemmas
        number = node_for(trial, *after(node["own"], node["other"], cell))
        deepen(trial, _TUNING, number, steps)
        result: Node = trial.nodes[number].copy()
        return result


def _whole_cost(node: Node) -> float:
    size = node["size"] if node["verdict"] != UNKNOWN else 2 ** node["cost"] + (node["visits"] - 1) / 2
    return float(np.log2(size))


def _improved(priors: Floats, values: Floats, saved: Floats) -> Floats:
    gain = _BY_VALUE * np.arctanh(0.95 * np.clip(values, -1, 1)) + _BY_COST * saved
    odds: Floats = priors * np.exp(gain - gain.max()) + 1e-9
    odds /= odds.sum()
    return odds


def cells_of(cells: int) -> list[int]:
    return [cell for cell in range(64) if int(cells) >> cell & 1]
