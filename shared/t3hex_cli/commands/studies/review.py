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
from t3hex_cli.terminal.advice import review_object, show_review
from t3hex_cli.terminal.progress import Progress


@click.command()
@click.argument("games", nargs=-1, type=unlinked, required=True, metavar="FILE_OR_GAME_ID...")
@stated_size_option
@click.option("--seconds", type=SECONDS, help=f"To think about each move. Default: {REVIEW_SECONDS}.")
@json_option
@server_option
@asynchronous
async def review(games: tuple[str, ...], size: int | None, seconds: float | None, as_json: bool) -> None:
    """Judge each move of a game, and find the one that lost it.

    Reads what 'replay' reads. A file needs no server, but goes to one if one is named.
    """

    async def show(argument: str, game: PastGame, first: bool) -> None:
        result = await _reviewed(argument, game.record, seconds)
        if as_json:
            emit(review_object(game.record, result))
            return
        if not first:
            say()
        show_review(game.record, result)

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
