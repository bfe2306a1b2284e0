"""`t3hex mine-puzzles`."""

from itertools import islice

import click

from t3hex.analysis.puzzles import write_puzzle
from t3hex_cli.output import note, say
from t3hex_cli.terminal.progress import Progress


@click.command("mine-puzzles")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed gives the same puzzles.")
@click.option("--count", type=click.IntRange(1), default=600, show_default=True, help="How many to find.")
def mine_puzzles(seed: int, count: int) -> None:
    """Find puzzles and prove every move of each. Prints them as JSON lines, the easiest first."""
    from t3hex_cli.compiling import load_zen
    from t3hex_zen.studies import mining

    load_zen(note)
    progress, puzzles = Progress("Mining"), []
    try:
        for puzzle in islice(mining.mine_puzzles(seed), count):
            puzzles.append(puzzle)
            progress.tell(f"{len(puzzles)} of {count} puzzles")
    finally:
        progress.clear()
    for puzzle in sorted(puzzles, key=lambda puzzle: puzzle.difficulty):
        say(write_puzzle(puzzle))
