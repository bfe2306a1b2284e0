"""Training in rounds of self-play and learning. A seed fixes the result, however often the run is interrupted."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from t3hex_zen.weights import read_weights
from training.files import replace
from training.learner import BATCH, Learner
from training.self_play import samples_of_a_game

_GAMES = 80
_REUSE = 6
"""How often a sample is studied, on average."""


def train(folder: Path, start: Path, seed: int, last: int, steps: int, rate: float) -> Iterator[str]:
    """Runs the rounds up to the last, and yields a line about each. The folder's `weights.npz` is the result."""
    learner, state, weights = Learner(start), folder / "learner.pt", folder / "weights.npz"
    folder.mkdir(parents=True, exist_ok=True)
    if state.exists():
        learner.load(state)
    replace(weights, learner.export)
    while (number := learner.rounds) < last:
        random = np.random.default_rng([seed, number])
        with weights.open("rb") as file:
            players = read_weights(file)
        fresh = np.concatenate([samples_of_a_game(players, steps, random) for _ in range(_GAMES)])
        np.save(folder / f"{number}.npy", fresh)
        # The newer half of the samples come from stronger play.
        samples = np.concatenate([np.load(folder / f"{each}.npy") for each in range(number // 2, number + 1)])
        policy, value, cost = learner.study(samples, _REUSE * len(fresh) // BATCH, rate, random)
        replace(state, learner.save)
        replace(weights, learner.export)
        yield f"Round {number + 1}: {len(fresh):,} samples; policy {policy:.3f}, value {value:.4f}, cost {cost:.3f}"
