"""The positions that a search has met, each stored once, with what is known of it.

A node is a position in the frame, from the mover's view, with its dead and captured cells filled.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from t3hex_zen.kernels.bitboard import first_cell
from t3hex_zen.kernels.compiling import int64, kernel, part, routine
from t3hex_zen.kernels.prover.appraisal import UNKNOWN, WON, appraise
from t3hex_zen.kernels.prover.connections import Workspace, new_workspace
from t3hex_zen.kernels.prover.frame import transposed
from t3hex_zen.kernels.prover.inferior import filled, trimmed
from t3hex_zen.kernels.prover.lemmas import NO_KEY, Lemmas, new_lemmas, remember, remember_halves
from t3hex_zen.kernels.prover.network import PLANES, Activations, Floats, Weights, evaluate

NO_NODE = 0

_NODE = np.dtype(
    [
        ("own", np.int64),
        ("other", np.int64),
        # As in an Appraisal, and kept up to date as moves are refuted.
        ("verdict", np.int64),
        ("key", np.int64),
        ("carrier", np.int64),
        ("must_play", np.int64),
        ("moves", np.int64),
        ("guess", np.float32),  # The network's value for the mover, from −1 to 1.
        ("value", np.float32),  # The search's value, on the same scale.
        ("cost_guess", np.float32),  # The network's log₂ of the size of a proof.
        ("cost", np.float32),  # The search's, of what is still to prove.
        ("size", np.float32),  # The positions in the proof so far, as a tree.
        ("visits", np.int32),
        # By cell.
        ("prior", np.float32, 64),
        ("child", np.int32, 64),
        ("tries", np.int32, 64),
    ],
    align=True,
)
Node = np.void


class Graph(NamedTuple):
    nodes: NDArray[Node]
    used: NDArray[np.int64]
    slots: NDArray[np.int32]
    """A hash table of node numbers, never more than half full."""
    path: NDArray[np.int64]
    workspace: NDArray[Workspace]
    planes: NDArray[np.int64]
    lemmas: Lemmas
    activations: Activations
    weights: Weights

    @staticmethod
    def of(capacity: int, weights: Weights) -> "Graph":
        """Allocates a graph. `capacity` must be a power of two. Memory is touched only as nodes are created."""
        return Graph(
            nodes=np.zeros(capacity, _NODE),
            used=np.ones(1, np.int64),
            slots=np.zeros(2 * capacity, np.int32),
            path=np.empty(65, np.int64),
            workspace=new_workspace(),
            planes=np.zeros(PLANES, np.int64),
            lemmas=new_lemmas(),
            activations=Activations.new(),
            weights=weights,
        )

    def forget(self) -> None:
        """Drops the nodes, and keeps the lemmas."""
        self.nodes[: self.used[0]] = self.slots[:] = 0
        self.used[0] = 1


@kernel
def after(own: int, other: int, cell: int) -> tuple[int, int]:
    """The position after a move, from the next mover's view."""
    return transposed(other), transposed(own | 1 << cell)


@part
def _to_priors(scores: Floats, moves: int) -> None:
    highest, total = np.float32(-1e30), np.float32(0)
    rest = moves
    while rest:
        highest = max(highest, scores[first_cell(rest)])
        rest &= rest - 1
    for cell in range(64):
        scores[cell] = np.exp(max(scores[cell] - highest, np.float32(-12))) if moves >> cell & 1 else 0
        total += scores[cell]
    for cell in range(64):
        scores[cell] /= total


@kernel
def proof_of(node: Node) -> tuple[int, int, int]:
    """A proven node's stones, zone and key, from the winner's view."""
    stones, carrier, key = int64(node["own"]), int64(node["carrier"]), int64(node["key"])
    if node["verdict"] != WON:
        stones, carrier = transposed(node["other"]), transposed(carrier)
    move = 0 if key == NO_KEY else 1 << key
    stones, carrier = trimmed(stones | move, carrier & ~move)
    return stones & ~move, stones | carrier | move, key


@routine
def conclude(lemmas: Lemmas, node: Node) -> None:
    """Trims the carrier of a node that has just been proven, and learns lemmas from its proof."""
    stones, zone, key = proof_of(node)
    node["value"], node["cost"] = node["verdict"], 0
    node["carrier"] = zone ^ stones if node["verdict"] == WON else transposed(zone ^ stones)
    fought = 0 if key == NO_KEY else 1 << key
    for cell in range(64 if node["verdict"] != WON else 0):
        fought |= transposed((node["tries"][cell] > 0) << cell)
    remember_halves(lemmas, stones, zone, key, fought)
    if node["visits"] > 1:
        remember(lemmas, (stones, zone, key, int64(0), int64(0)))


@kernel
def node_for(graph: Graph, own: int, other: int) -> int:
    """Returns the position's node, creating and appraising it if it is new. The caller must ensure room."""
    own, other, _ = filled(own, other)
    mixed = (own ^ own >> 31) * 0x2545F4914F6CDD1D + (other ^ other >> 29) * 0x5851F42D4C957F2D
    slot = mixed >> 36 & len(graph.slots) - 1
    while graph.slots[slot] != NO_NODE:
        number = int64(graph.slots[slot])
        if graph.nodes[number]["own"] == own and graph.nodes[number]["other"] == other:
            return number
        slot = slot + 1 & len(graph.slots) - 1

    fresh = int(graph.used[0])
    graph.slots[slot], graph.used[0] = fresh, fresh + 1
    node, known = graph.nodes[fresh], appraise(graph.workspace, graph.lemmas, own, other, graph.planes)
    node["own"], node["other"], node["visits"], node["size"] = own, other, 1, 1
    node["verdict"], node["key"], node["carrier"], node["must_play"], node["moves"] = known
    if known.verdict == UNKNOWN:
        node["guess"], node["cost_guess"] = evaluate(
            graph.weights, graph.planes, graph.activations, node["prior"]
        )
        node["value"], node["cost"] = node["guess"], node["cost_guess"]
        _to_priors(node["prior"], known.moves)
    else:
        node["guess"] = known.verdict
        conclude(graph.lemmas, node)
    return fresh


@kernel
def child_for(graph: Graph, number: int, cell: int) -> int:
    """The node after a move to this cell."""
    node = graph.nodes[number]
    if node["child"][cell] == NO_NODE:
        own, other = after(node["own"], node["other"], cell)
        node["child"][cell] = node_for(graph, own, other)
    return int64(node["child"][cell])
