"""Makes what Zen ships with: `python -m training --help`."""

from pathlib import Path

import click

import t3hex_zen

_PACKAGE = Path(t3hex_zen.__file__).parent

folder_argument = click.argument("folder", type=click.Path(file_okay=False, path_type=Path))


@click.group()
def main() -> None:
    """Train Zen's network, and prove its book. Each command carries on from what is in its folder."""


@main.command()
@folder_argument
@click.option("--rounds", type=click.IntRange(1), required=True, help="The round to stop after.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option(
    "--steps", type=click.IntRange(8), default=160, show_default=True, help="Search steps for each move."
)
@click.option("--rate", default=2e-3, show_default=True, help="The learning rate.")
def train(folder: Path, rounds: int, seed: int, steps: int, rate: float) -> None:
    """Improve the shipped network by self-play, into FOLDER/weights.npz."""
    from training import rounds as training  # Only this needs PyTorch.

    for line in training.train(folder, _PACKAGE / "weights.npz", seed, rounds, steps, rate):
        click.echo(line)


main()
