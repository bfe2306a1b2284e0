"""Run `python -m training learn FOLDER` alongside any number of `python -m training play FOLDER`."""

import time
from pathlib import Path

import click
import numpy as np

from t3hex_zen.weights import read_weights
from training.folder import Folder
from training.self_play import samples_of_a_game

_SECONDS_PER_BATCH = 5
_BATCHES_PER_SAVE = 40

folder_argument = click.argument("path", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path))
minutes_option = click.option("--minutes", type=float, required=True, help="When to stop.")


@click.group()
def main() -> None:
    """Train Zen's network. Both commands carry on from what is in the folder."""


@main.command()
@folder_argument
@minutes_option
@click.option("--steps", default=200, show_default=True, help="Search steps for each move.")
def play(path: Path, minutes: float, steps: int) -> None:
    """Play games with the newest weights, and save training samples."""
    folder, random, end = Folder(path), np.random.default_rng(), time.monotonic() + 60 * minutes
    while (now := time.monotonic()) < end:
        if not folder.weights.exists():
            time.sleep(1)
            continue
        with folder.weights.open("rb") as file:
            weights = read_weights(file)
        games = []
        while time.monotonic() < now + _SECONDS_PER_BATCH:
            games.append(samples_of_a_game(weights, steps, random))
        folder.add(np.concatenate(games))
        click.echo(f"{len(games)} games, {sum(map(len, games))} samples")


@main.command()
@folder_argument
@minutes_option
@click.option("--rate", nargs=2, default=(4e-3, 4e-3), show_default=True, help="At the start and at the end.")
@click.option(
    "--reuse", default=5.0, show_default=True, help="Wait rather than train on each sample more often."
)
def learn(path: Path, minutes: float, rate: tuple[float, float], reuse: float) -> None:
    """Train on the samples, and keep FOLDER/weights.npz up to date."""
    from training.learner import BATCH, Learner  # Players need no PyTorch.

    learner, start = Learner(Folder(path)), time.monotonic()
    learner.save()
    while (progress := (time.monotonic() - start) / 60 / minutes) < 1:
        samples = learner.read_samples()
        if learner.studied + _BATCHES_PER_SAVE * BATCH > reuse * samples:
            time.sleep(1)
            continue
        policy, value = learner.study(_BATCHES_PER_SAVE, rate[0] + progress * (rate[1] - rate[0]))
        learner.save()
        click.echo(
            f"{samples:,} samples, {learner.studied:,} studied: policy {policy:.3f}, value {value:.4f}"
        )


main()
