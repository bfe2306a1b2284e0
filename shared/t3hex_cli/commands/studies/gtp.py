"""`t3hex gtp`."""

import sys

import click

from t3hex.rules import Zen
from t3hex_cli.options import SECONDS
from t3hex_cli.output import note


@click.command()
@click.option(
    "--level",
    type=click.Choice([level.value for level in Zen], case_sensitive=False),
    default="master",
    show_default=True,
)
@click.option(
    "--seconds",
    type=SECONDS,
    default=1,
    show_default=True,
    help="The most to think about a move. Up to 6x6, Master always finishes its proof.",
)
@click.option("--swap", is_flag=True, help="Play with the swap rule, as 'param_game allow_swap 1' does.")
@click.option("--seed", type=int, help="Fixes Zen's random choices.")
def gtp(level: str, seconds: float, swap: bool, seed: int | None) -> None:
    """Run Zen as a GTP engine, for HexGui or 't3hex match'."""
    from t3hex_cli.compiling import load_zen
    from t3hex_cli.gtp.zen_engine import ZenEngine

    load_zen(note)
    engine = ZenEngine(Zen(level), seconds, swap=swap, seed=seed)
    for response in engine.converse(line.decode(errors="replace") for line in sys.stdin.buffer):
        click.echo(response, nl=False)
