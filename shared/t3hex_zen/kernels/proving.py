"""Best-first search of the graph, led by the network, which proves what it can as it goes.

A proof has a carrier: the winner wins even if every other empty cell is the loser's. So one refuted move
refutes all those outside its refutation's carrier, and a position is lost when no move is left.
"""

from typing import NamedTuple

import numpy as np

from t3hex_zen.kernels.appraisal import LOST, UNKNOWN, WON
from t3hex_zen.kernels.bitboard import first_cell
from t3hex_zen.kernels.compiling import kernel, part, routine
from t3hex_zen.kernels.frame import transposed
from t3hex_zen.kernels.graph import NO_NODE, Graph, Node, after, child_for
from t3hex_zen.kernels.inferior import filled, vulnerable


class ProverTuning(NamedTuple):
    exploration: float = 1.1
    least_doubt: float = 0.15
    """Exploration shrinks as the outcome becomes clear, so that wins get proven. This is its lowest share."""
    caution: float = 0.3
    """How much worse than its position an untried move is taken to be."""


@routine
def _carrier_through(node: Node, cell: int, child: Node) -> int:
    """Returns a child's carrier in its parent's view, including the cells that were filled for the winner."""
    own, other = after(node["own"], node["other"], cell)
    own, other, dead = filled(own, other)
    winners = own if child["verdict"] == WON else other
    return transposed(child["carrier"] | winners & ~dead) & ~int(node["own"] | node["other"])


@part
def _take_proofs(graph: Graph, node: Node) -> None:
    rest = node["moves"]
    while rest:
        cell = first_cell(rest)
        child = graph.nodes[node["child"][cell]]
        if child["verdict"] == LOST:
            node["verdict"], node["key"], node["carrier"] = WON, cell, _carrier_through(node, cell, child)
            return
        if child["verdict"] == WON:
            refutation = _carrier_through(node, cell, child)
            node["carrier"] |= refutation
            node["must_play"] &= refutation
            node["moves"] &= refutation
        rest &= rest - 1 & node["moves"]
    if not node["moves"]:
        node["verdict"] = LOST
        node["carrier"] |= vulnerable(node["own"], node["other"], node["must_play"])[1]


@part
def _update(graph: Graph, node: Node) -> None:
    """Sets a node's value to the mean of its open moves and the network's guess, which drops as moves fail."""
    _take_proofs(graph, node)
    node["visits"] += 1
    if node["verdict"] != UNKNOWN:
        node["value"] = node["verdict"]
        return
    total, tries, open_prior = 0.0, 1, 0.0
    rest = node["moves"]
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        total -= node["tries"][cell] * graph.nodes[node["child"][cell]]["value"]
        tries += node["tries"][cell]
        open_prior += node["prior"][cell]
    node["value"] = (total + (node["guess"] + 1) * open_prior - 1) / tries


@part
def _select(graph: Graph, tuning: ProverTuning, node: Node) -> int:
    tries, open_prior, tried_prior = 0, 0.0, 0.0
    rest = node["moves"]
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        tries += node["tries"][cell]
        open_prior += node["prior"][cell]
        tried_prior += node["prior"][cell] * (node["tries"][cell] > 0)
    doubt = max(np.sqrt(max(1 - node["value"] ** 2, 0)), tuning.least_doubt)
    curiosity = tuning.exploration * doubt * np.sqrt(tries + 0.01) / open_prior
    untried = node["value"] - tuning.caution * doubt * np.sqrt(tried_prior / open_prior)

    best, best_score = first_cell(node["moves"]), -1e9
    rest = node["moves"]
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        value = -graph.nodes[node["child"][cell]]["value"] if node["tries"][cell] else untried
        score = value + curiosity * node["prior"][cell] / (1 + node["tries"][cell])
        if score > best_score:
            best, best_score = cell, score
    return best


@kernel
def deepen(graph: Graph, tuning: ProverTuning, root: int, steps: int) -> None:
    """Descend this many times, adding at most a node each time, or until the root is proven."""
    for _ in range(steps):
        if graph.nodes[root]["verdict"] != UNKNOWN:
            return
        depth, number = 0, root
        while graph.nodes[number]["verdict"] == UNKNOWN:
            graph.path[depth], node = number, graph.nodes[number]
            depth += 1
            cell = _select(graph, tuning, node)
            node["tries"][cell] += 1
            is_new = node["child"][cell] == NO_NODE
            number = child_for(graph, number, cell)
            if is_new:
                break
        for step in range(depth - 1, -1, -1):
            _update(graph, graph.nodes[graph.path[step]])
