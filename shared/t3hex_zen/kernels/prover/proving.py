"""Best-first search of the graph, led by the network, which proves what it can as it goes.

A proof has a carrier: the winner wins even if every other empty cell is the loser's. So one refuted move
refutes all those outside its refutation's carrier, and a position is lost when no move is left.
"""

from typing import NamedTuple

import numpy as np

from t3hex_zen.kernels.bitboard import first_cell
from t3hex_zen.kernels.compiling import boolean, kernel, part, routine, step
from t3hex_zen.kernels.prover.appraisal import LOST, UNKNOWN, WON
from t3hex_zen.kernels.prover.connections import connect
from t3hex_zen.kernels.prover.frame import transposed
from t3hex_zen.kernels.prover.graph import NO_NODE, Graph, Node, after, child_for, conclude
from t3hex_zen.kernels.prover.inferior import filled, vulnerable


class ProverTuning(NamedTuple):
    exploration: float = 1.4
    least_doubt: float = 0.15
    """Exploration shrinks as the outcome becomes clear, so that wins get proven. This is its lowest share."""
    caution: float = 0.3
    """How much worse than its position an untried move is taken to be."""
    haste: float = 1.5
    """The value that a side that is sure to win gives for a proof of half the size. Doubt soon shrinks it."""


@routine
def _carrier_through(node: Node, cell: int, child: Node) -> int:
    """Returns a child's carrier in its parent's view, including the cells that were filled for the winner."""
    own, other = after(node["own"], node["other"], cell)
    own, other, dead = filled(own, other)
    winners = own if child["verdict"] == WON else other
    return transposed(child["carrier"] | winners & ~dead) & ~int(node["own"] | node["other"])


@step
def _take_lemmas(graph: Graph, node: Node) -> None:
    """Searches the other side's connections again, since new lemmas may refute more moves."""
    empty = ~int(node["own"] | node["other"])
    theirs = connect(
        graph.workspace[0], graph.lemmas, transposed(node["other"]), transposed(empty), boolean(False)
    )
    must_play = transposed(theirs.must_play)
    if node["moves"] & ~must_play:
        # If these refute all that the earlier refutations did, the proof needs no others.
        node["carrier"] = transposed(theirs.carrier) | (
            node["carrier"] if must_play & ~node["must_play"] else 0
        )
        node["must_play"] &= must_play
        node["moves"] &= must_play


@step
def _take_proofs(graph: Graph, node: Node) -> None:
    rest = moves = node["moves"]
    while rest:
        cell = first_cell(rest)
        child = graph.nodes[node["child"][cell]]
        if child["verdict"] == LOST:
            node["verdict"], node["key"], node["carrier"] = WON, cell, _carrier_through(node, cell, child)
            node["size"] = 1 + child["size"]
            return
        if child["verdict"] == WON:
            refutation = _carrier_through(node, cell, child)
            node["carrier"] |= refutation
            node["must_play"] &= refutation
            node["moves"] &= refutation
            node["size"] += child["size"]
        rest &= rest - 1 & node["moves"]
    if node["moves"] and node["moves"] != moves:
        _take_lemmas(graph, node)
    if not node["moves"]:
        node["verdict"] = LOST
        node["carrier"] |= vulnerable(node["own"], node["other"], node["must_play"])[1]


@step
def _update(graph: Graph, node: Node) -> None:
    """Sets a node's value to the mean of its open moves and the network's guess, which drops as moves fail.

    The cost of a win is likewise a mean. That of a loss is the sum over the open moves.
    """
    _take_proofs(graph, node)
    node["visits"] += 1
    if node["verdict"] != UNKNOWN:
        conclude(graph.lemmas, node)
        return
    total, tries, open_prior, costs, nodes = 0.0, 1, 0.0, node["cost_guess"], 1.0
    rest = node["moves"]
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        open_prior += node["prior"][cell]
        if node["tries"][cell]:
            child = graph.nodes[node["child"][cell]]
            total -= node["tries"][cell] * child["value"]
            costs += node["tries"][cell] * child["cost"]
            nodes += 2.0 ** child["cost"]
            tries += node["tries"][cell]
        else:
            nodes += node["prior"][cell] * 2.0 ** node["cost_guess"]
    node["value"] = (total + (node["guess"] + 1) * open_prior - 1) / tries
    node["cost"] = np.log2(1 + 2.0 ** (costs / tries) if node["value"] > 0 else nodes)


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

    thrift = max(node["value"], 0) ** 7 * tuning.haste

    best, best_score = first_cell(node["moves"]), -1e9
    rest = node["moves"]
    while rest:
        cell = first_cell(rest)
        rest &= rest - 1
        child = graph.nodes[node["child"][cell]]
        value = thrift * (node["cost"] - child["cost"]) - child["value"] if node["tries"][cell] else untried
        score = value + curiosity * node["prior"][cell] / (1 + node["tries"][cell])
        if score > best_score:
            best, best_score = cell, score
    return best


@step
def descend(graph: Graph, tuning: ProverTuning, number: int) -> int:
    """Goes down to a new or proven node. Returns its depth, with the way to it in `graph.path`."""
    depth, is_new = 0, False
    while not is_new and graph.nodes[number]["verdict"] == UNKNOWN:
        graph.path[depth], node = number, graph.nodes[number]
        depth += 1
        cell = _select(graph, tuning, node)
        node["tries"][cell] += 1
        is_new = node["child"][cell] == NO_NODE
        number = child_for(graph, number, cell)
    graph.path[depth] = number
    return depth


@step
def back_up(graph: Graph, depth: int) -> None:
    for level in range(depth - 1, -1, -1):
        _update(graph, graph.nodes[graph.path[level]])


@kernel
def deepen(graph: Graph, tuning: ProverTuning, root: int, steps: int) -> None:
    """Descend this many times, adding at most a node each time, or until the root is proven."""
    for _ in range(steps):
        if graph.nodes[root]["verdict"] == UNKNOWN:
            back_up(graph, descend(graph, tuning, root))
