"""`t3hex review`."""

import click

from t3hex.analysis import Review
from t3hex.analysis.scope import REVIEW_SECONDS, require_in_scope
from t3hex.records import Record
from t3hex_cli.analysers import analyser_for
from t3hex_cli.links import unlinked
from t3hex_cli.options import SECONDS, asynchronous, json_option, server_option, stated_size_option
from t3hex_cli.output import emit, say
from t3hex_cli.past_games import PastGame, show_each
from t3hex_cli.terminal.advice import review_object, show_review, show_where_to_retry
from t3hex_cli.terminal.keyboard import typed_lines
from t3hex_cli.terminal.progress import Progress
from t3hex_cli.terminal.retrying import play_on


@click.command()
@click.argument("games", nargs=-1, type=unlinked, required=True, metavar="FILE_OR_GAME_ID...")
@stated_size_option
@click.option("--seconds", type=SECONDS, help=f"To think about each move. Default: {REVIEW_SECONDS}.")
@click.option("--retry", is_flag=True, help="Then play on against Zen, from before the move that lost.")
@json_option
@server_option
@asynchronous
async def review(
    games: tuple[str, ...], size: int | None, seconds: float | None, retry: bool, as_json: bool
) -> None:
    """Judge each move of a game, and find the one that lost it.

    Reads what 'replay' reads. A file needs no server, but goes to one if one is named.
    """
    if retry and (as_json or "-" in games):
        raise click.UsageError(
            "--retry reads your moves from the keyboard, so it cannot go with --json or '-'."
        )
    lines = typed_lines()

    async def show(argument: str, game: PastGame, first: bool) -> None:
        result = await _reviewed(argument, game.record, seconds)
        if as_json:
            emit(review_object(game.record, result))
            return
        if not first:
            say()
        show_review(game.record, result)
        if result.retry_ply and retry:
            await play_on(game.record.positions()[result.retry_ply - 1], analyser_for(argument), lines)
        elif result.retry_ply:
            show_where_to_retry(game.record, result.retry_ply)
        elif retry:
            say("No move lost this game, so there is none to try again.")

    raise click.exceptions.Exit(await show_each(games, size, show, as_json=as_json))


async def _reviewed(argument: str, record: Record, seconds: float | None) -> Review:
    require_in_scope(record.position.variant, record.position.size)
    progress = Progress("Reviewing")
    try:
        return await analyser_for(argument).review(
            record, seconds, lambda judged, moves: progress.tell(f"{judged} of {moves} moves")
        )
    finally:
        progress.clear()
