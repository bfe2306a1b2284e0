"""The compiled network against the same sums in plain numpy, and the games that it is trained on."""

from importlib.resources import files

import numpy as np

from t3hex_zen.kernels.prover.graph import Graph, node_for
from t3hex_zen.kernels.prover.network import CHANNELS, PLANES, TAPS
from t3hex_zen.weights import trained_weights
from training.self_play import samples_of_a_game

EMPTY_PLANE = 2


def bits(word):
    return np.array([int(word) >> cell & 1 for cell in range(64)])


def plain_network(planes):
    with (files("t3hex_zen") / "weights.npz").open("rb") as file:
        stored = {name: array.astype(float) for name, array in np.load(file).items()}

    def layer(index, cells):
        padded = np.pad(cells, ((1, 1), (1, 1), (0, 0)))
        taps = np.stack([padded[1 + down : 9 + down, 1 + right : 9 + right] for down, right in TAPS])
        return np.einsum("trci,oti->rco", taps, stored["convolutions"][index]) + stored["biases"][index]

    cells = np.zeros((8, 8, CHANNELS))
    cells[..., :PLANES] = np.stack([bits(plane).reshape(8, 8) for plane in planes], 2)
    trunk = layer(0, cells).clip(0)
    for index in range(1, len(stored["biases"]), 2):
        trunk = (trunk + layer(index + 1, layer(index, trunk).clip(0))).clip(0)
    trunk = trunk.reshape(64, CHANNELS)
    hidden = (stored["hidden"] @ [*trunk.mean(0), *trunk.max(0), 1]).clip(0)
    return trunk @ stored["policy"], *stored["outputs"] @ [*hidden, 1]


def test_the_kernel_computes_the_network_that_the_weights_describe():
    graph, random = Graph.of(64, trained_weights()), np.random.default_rng(0)
    for _ in range(10):
        cells = np.int64(1) << random.choice(64, 2, replace=False)
        node = graph.nodes[node_for(graph, *cells)]
        scores, value, cost = plain_network(graph.planes)
        odds = np.exp(scores) * bits(node["moves"])
        np.testing.assert_allclose(node["guess"], np.tanh(value), atol=0.03)
        np.testing.assert_allclose(node["cost_guess"], cost, atol=0.1)
        np.testing.assert_allclose(node["prior"], odds / odds.sum(), atol=0.03)


def test_a_game_of_self_play_leaves_samples_about_empty_cells():
    samples = samples_of_a_game(trained_weights(), 40, np.random.default_rng(2))
    assert len(samples) > 3
    for planes, policy, value, cost in samples:
        assert -1 <= value <= 1 and 0 <= cost < 40
        assert policy.sum() < 1.01
        assert not (policy * (1 - bits(planes[EMPTY_PLANE]))).any()
    assert (samples["policy"].sum(1) > 0.99).any()
