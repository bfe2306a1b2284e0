"""`t3hex replay`."""

import sys
from pathlib import Path

import click

from t3hex.records import draw_svg
from t3hex.refusals import Reason, Refusal
from t3hex_cli.links import unlinked
from t3hex_cli.options import asynchronous, json_option, server_option, stated_size_option
from t3hex_cli.output import emit, say
from t3hex_cli.past_games import PastGame, position_at, show_each
from t3hex_cli.terminal.summaries import summary
from t3hex_cli.terminal.timelines import show_game, step_through


@click.command()
@click.argument("games", nargs=-1, type=unlinked, required=True, metavar="FILE_OR_GAME_ID...")
@stated_size_option
@click.option("--ply", type=click.IntRange(0), help="Show the board after this many moves.")
@click.option("--step", is_flag=True, help="Step through the game with the arrow keys.")
@click.option("--svg", type=click.Path(dir_okay=False, path_type=Path), help="Draw one game into this file.")
@json_option
@server_option
@asynchronous
async def replay(
    games: tuple[str, ...], size: int | None, ply: int | None, step: bool, svg: Path | None, as_json: bool
) -> None:
    """Rebuild each game and show it.

    Reads exported logs, SGF, PGN, JSON, Little Golem files, HexWorld and Trmph links, and move lists.
    - is standard input.
    """
    if step + bool(svg) + as_json > 1:
        raise click.UsageError("Choose one of --step, --svg and --json.")
    if step and not sys.stdout.isatty():
        raise click.UsageError("--step needs a terminal. Try --ply N.")

    async def show(_: str, game: PastGame, first: bool) -> None:
        record = game.record
        position = position_at(record, ply)
        if as_json:
            at_the_end = position.moves == record.position.moves
            emit(summary(record.game_id, position, record.outcome if at_the_end else None))
        elif svg:
            if not first:
                raise Refusal(Reason.BAD_REQUEST, "--svg draws one game, and has drawn the first.")
            svg.write_text(draw_svg(record, ply), encoding="utf-8")
        elif step:
            step_through(record, ply or 0)
        else:
            if not first:
                say()
            show_game(*game, position)

    raise click.exceptions.Exit(await show_each(games, size, show, as_json=as_json))
