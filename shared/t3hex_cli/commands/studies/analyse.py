"""`t3hex analyse`."""

import re
from pathlib import Path

import click

from t3hex.analysis.scope import ANALYSIS_SECONDS, require_in_scope, require_mover
from t3hex.ids import is_id
from t3hex.records import Record, read_records
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import T3
from t3hex_cli.analysers import analyser_for
from t3hex_cli.links import unlinked
from t3hex_cli.options import SECONDS, asynchronous, json_option, server_option, stated_size_option
from t3hex_cli.output import emit
from t3hex_cli.past_games import games_in, position_at
from t3hex_cli.terminal.advice import analysis_object, show_analysis


@click.command()
@click.argument("words", nargs=-1, type=unlinked, metavar="[MOVE... | FILE_OR_GAME_ID]")
@stated_size_option
@click.option("--ply", type=click.IntRange(0), help="Take the position after this many moves.")
@click.option("--seconds", type=SECONDS, help=f"To think. Default: {ANALYSIS_SECONDS}.")
@click.option("--limit", type=click.IntRange(1), default=5, show_default=True, help="How many moves to list.")
@json_option
@server_option
@asynchronous
async def analyse(
    words: tuple[str, ...],
    size: int | None,
    ply: int | None,
    seconds: float | None,
    limit: int,
    as_json: bool,
) -> None:
    """Show the best moves in a position, with their chances.

    For example: t3hex analyse --size 8 c3 e5. Without --size, typed moves are on 6x6.
    It needs no server, but goes to one if one is named.
    """
    argument = " ".join(words)
    record = await _one_record(argument, size)
    position = position_at(record, ply)
    require_in_scope(position.variant, position.size)
    if position.winner is not None:
        raise Refusal(Reason.GAME_OVER, "A chain is complete. Choose an earlier position with --ply.")
    require_mover(position)
    analysis = await analyser_for(argument).analyse(position, seconds)
    analysis = analysis._replace(moves=dict(list(analysis.moves.items())[:limit]))
    if as_json:
        emit(analysis_object(record.game_id, position, analysis))
    else:
        show_analysis(position, analysis)


async def _one_record(argument: str, size: int | None) -> Record:
    if not argument.strip():
        return Record(T3.start(size))
    if _names_a_game(argument):
        found = [
            each if isinstance(each, Refusal) else each.record async for each in games_in(argument, size)
        ]
    elif re.search(r"[a-z]\d", argument, re.IGNORECASE):
        found = list(read_records(argument, size=size or T3.default_size))
    else:
        raise Refusal(Reason.BAD_REQUEST, f"{quoted(argument)} is not one file, a game id or moves like c3.")
    if len(found) != 1:
        raise Refusal(Reason.BAD_REQUEST, f"That holds {len(found)} games, and 'analyse' takes one.")
    if isinstance(found[0], Refusal):
        raise found[0]
    return found[0]


def _names_a_game(argument: str) -> bool:
    """Whether the argument is a file, link or game id, and not a list of moves."""
    like_a_path = " " not in argument and any(mark in argument for mark in "./#")
    return (
        like_a_path or argument == "-" or is_id(argument) or (len(argument) < 200 and Path(argument).exists())
    )
