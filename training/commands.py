"""Makes what Zen ships with: `python -m training --help`."""

import os
import sys
from pathlib import Path
from random import Random

import click

import t3hex_zen
from t3hex_zen.book import Book
from t3hex_zen.weights import trained_weights
from training.checking import positions_to_prove
from training.openings import OPENINGS, Builder, merged

_PACKAGE = Path(t3hex_zen.__file__).parent
_NEW_FILE, _FILE = (
    click.Path(dir_okay=False, path_type=Path),
    click.Path(exists=True, dir_okay=False, path_type=Path),
)

_threads_option = click.option(
    "--threads", type=click.IntRange(1), default=os.cpu_count(), help="By default, one a core."
)


@click.group()
def main() -> None:
    """Train Zen's network, and prove its book."""


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1), required=True, help="The round to stop after.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
@click.option(
    "--steps", type=click.IntRange(8), default=160, show_default=True, help="Search steps for each move."
)
@click.option("--rate", default=2e-3, show_default=True, help="The learning rate.")
def train(folder: Path, rounds: int, seed: int, steps: int, rate: float) -> None:
    """Improve the shipped network by self-play, into FOLDER/weights.npz. Run it again to resume."""
    from training import rounds as training  # Only this needs PyTorch.

    for line in training.train(folder, _PACKAGE / "weights.npz", seed, rounds, steps, rate):
        click.echo(line)


@main.command()
@click.argument("book", type=_NEW_FILE)
@click.argument(
    "openings", metavar="[OPENING]...", nargs=-1, type=click.Choice(OPENINGS, case_sensitive=False)
)
@_threads_option
def prove(book: Path, openings: tuple[str, ...], threads: int) -> None:
    """Prove openings of 8 × 8, by default all 32, into the file BOOK. Run it again to resume."""
    for line in Builder(book, trained_weights()).prove(openings or OPENINGS[::-1], threads):
        click.echo(line)


@main.command()
@click.argument("target", type=_NEW_FILE)
@click.argument("books", nargs=-1, required=True, type=_FILE)
def merge(target: Path, books: tuple[Path, ...]) -> None:
    """Write the entries of all the BOOKS to TARGET, each once."""
    target.write_bytes((entries := merged(Book.of(path.read_bytes()) for path in books)).tobytes())
    click.echo(f"{len(entries):,} entries")


@main.command()
@click.argument("book", type=_FILE, default=_PACKAGE / "book.bin")
@click.option("--sample", type=click.IntRange(1), help="Check only this many entries, drawn at random.")
@_threads_option
def check(book: Path, sample: int | None, threads: int) -> None:
    """Prove each entry of BOOK, by default the shipped one, again from those before it. Exit with 1 if one fails."""
    read = Book.of(book.read_bytes())
    if not (size := len(read.entries)):
        raise click.UsageError(f"{book} has no entries.")
    indexes = sorted(Random().sample(range(size), min(sample or size, size)))
    counts = positions_to_prove(read, indexes, trained_weights(), threads)
    for index in (index for index, count in zip(indexes, counts, strict=True) if count is None):
        click.echo(f"Entry {index} is not proven.")
    proven = list(filter(None, counts))
    click.echo(
        f"{len(proven):,} of {len(counts):,} entries are proven, "
        f"in {sum(proven):,} positions. The longest search took {max(proven, default=0):,}."
    )
    sys.exit(len(proven) < len(counts))
