"""Makes what Zen ships with: `python -m training --help`."""

import os
import sys
from pathlib import Path
from random import Random

import click

import t3hex_zen
from t3hex_zen.book import HEADER, Book
from t3hex_zen.weights import trained_weights
from training.checking import positions_to_prove
from training.files import replace
from training.openings import OPENINGS, Builder, covered, merged

_PACKAGE = Path(t3hex_zen.__file__).parent
_NEW_FILE, _FILE = (
    click.Path(dir_okay=False, path_type=Path),
    click.Path(exists=True, dir_okay=False, path_type=Path),
)

_threads_option = click.option(
    "--threads", type=click.IntRange(1), default=os.cpu_count(), help="By default, one a core."
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (OSError, MemoryError) as error:
            raise click.ClickException(str(error)) from error


def _read(path: Path) -> Book:
    """A file that is not there yet is an empty book."""
    try:
        return Book.of(path.read_bytes() if path.exists() else HEADER)
    except ValueError as error:
        raise click.FileError(str(path), str(error)) from error


@click.group(cls=_Commands)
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
    try:
        from training import rounds as training
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}. Run: pip install -e '.[training]'") from error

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
    for line in Builder(book, _read(book), trained_weights()).prove(openings or OPENINGS[::-1], threads):
        click.echo(line)


@main.command()
@click.argument("target", type=_NEW_FILE)
@click.argument("books", nargs=-1, required=True, type=_FILE)
def merge(target: Path, books: tuple[Path, ...]) -> None:
    """Add the entries of the BOOKS to TARGET, each once."""
    book = merged(map(_read, (target, *books)))
    replace(target, lambda file: file.write(bytes(book)))
    click.echo(f"{len(book.entries):,} entries")


@main.command()
@click.argument("book", type=_FILE, default=_PACKAGE / "book.bin")
@click.option("--sample", type=click.IntRange(1), help="Check only this many entries, drawn at random.")
@_threads_option
def check(book: Path, sample: int | None, threads: int) -> None:
    """Prove each entry of BOOK, by default the shipped one, again from those before it. Exit with 1 if one fails."""
    read, proven = _read(book), []
    if not (size := len(read.entries)):
        raise click.UsageError(f"{book} has no entries.")
    missing = sorted(set(OPENINGS) - set(covered(read)))
    click.echo(f"It covers {len(OPENINGS) - len(missing)} of {len(OPENINGS)} openings.")
    if missing:
        click.echo(f"Still to prove: {' '.join(missing)}")
    indexes = sorted(Random().sample(range(size), min(sample or size, size)))
    counts = positions_to_prove(read, indexes, trained_weights(), threads)
    with click.progressbar(counts, len(indexes), file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for index, count in zip(indexes, bar, strict=True):
            if count is None:
                click.echo(f"Entry {index} is not proven.")
            else:
                proven.append(count)
    click.echo(
        f"{len(proven):,} of {len(indexes):,} entries are proven, "
        f"in {sum(proven):,} positions. The longest search took {max(proven, default=0):,}."
    )
    sys.exit(len(proven) < len(indexes))
