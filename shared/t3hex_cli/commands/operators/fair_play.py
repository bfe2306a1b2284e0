"""The `t3hex admin` commands that find cheats and repair the ratings."""

import time

import click

from t3hex.client import Operator
from t3hex.refusals import Reason, Refusal
from t3hex.times import instant
from t3hex_cli.links import unlinked
from t3hex_cli.operators import with_operator
from t3hex_cli.options import json_option
from t3hex_cli.output import EXIT_WRONG, complain, emit, local_time, note, printable, say, table
from t3hex_cli.suspects import thrown
from t3hex_cli.suspects.games import Suspect, best_players, rated_games

_DAY_MS = 86_400_000
_GAMES_SHOWN = 5


@click.command()
@click.argument("game_id", type=unlinked, required=False)
@click.option(
    "--wins-of", metavar="PLAYER", help="Void every rated win of this player, in place of one game."
)
@click.option("--reason", required=True, help="Why. It is public, and can never be changed.")
@with_operator
async def void(operator: Operator, game_id: str | None, wins_of: str | None, reason: str) -> None:
    """Take a finished game out of the ratings and its tournament, for good. Its log stays as it is."""
    skipped = 0
    if game_id is not None and wins_of is None:
        ruling = await operator.void(game_id, reason)
        state = "is" if ruling.reason == " ".join(reason.split()) else "was already"
        done = f"Game {game_id} {state} void, as of {local_time(instant(ruling.time))}: {ruling.reason}"
    elif game_id is None and wins_of is not None:
        player = await operator.player(wins_of)
        count, skipped = await _void_wins(operator, player.player_id, reason)
        done = f"Wins of {player.display_name} ({player.player_id}) that are newly void: {count:,}."
    else:
        raise click.UsageError("Give either a game id or --wins-of PLAYER.")
    await operator.catch_up_ratings()
    say(printable(done))
    raise click.exceptions.Exit(EXIT_WRONG if skipped else 0)


async def _void_wins(operator: Operator, player_id: str, reason: str) -> tuple[int, int]:
    """Returns how many were voided, and how many have a damaged log."""
    count = skipped = 0
    async for game in operator.games_of(player_id):
        if game.message.rated and game.winner == game.you and not game.message.HasField("void_ruling"):
            try:
                await operator.void(game.game_id, reason)
                count += 1
            except Refusal as refusal:
                if refusal.reason != Reason.BAD_RECORD:
                    raise
                complain(printable(refusal.message))
                skipped += 1
    return count, skipped


@click.command()
@click.argument("players", nargs=-1, metavar="[PLAYER]...")
@click.option(
    "--days", type=click.IntRange(1, 36500), default=30, show_default=True, help="How far back to look."
)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="Unless players are named, compare the moves of this many who gained the most with Zen's.",
)
@json_option
@with_operator
async def suspects(operator: Operator, players: tuple[str, ...], days: int, top: int, as_json: bool) -> None:
    """List players whose wins look thrown, or whose moves look like an engine's.

    It only advises, and changes nothing. Look at the games before you act.
    """
    named = [(await operator.player(player)).player_id for player in players]
    games = await rated_games(operator, since=round(time.time() * 1000) - days * _DAY_MS)
    found: list[Suspect] = [each for each in thrown.suspects(games) if not named or each.player_id in named]
    if compared := named or best_players(games, top):
        from t3hex_cli.compiling import load_zen
        from t3hex_cli.suspects import engine

        load_zen(note)
        found += engine.suspects(games, compared)
    for suspect in found:
        if as_json:
            emit(suspect._asdict())
        else:
            name = (await operator.names([suspect.player_id]))[suspect.player_id]
            say(printable(f"{name} ({suspect.player_id}): {suspect.evidence}"))
            say(f"  See games {', '.join(suspect.game_ids[:_GAMES_SHOWN])}.")
    note(f"Rated games read: {len(games):,}. Suspects: {len({each.player_id for each in found}):,}.")


@click.command()
@click.option("--close", "report_id", metavar="REPORT_ID", help="Delete a report that has been dealt with.")
@json_option
@with_operator
async def reports(operator: Operator, report_id: str | None, as_json: bool) -> None:
    """List the players' open reports, newest first."""
    if report_id is not None:
        was_open = await operator.close_report(report_id)
        say(f"Closed report {report_id}." if was_open else f"There is no open report {report_id}.")
        return
    found = [report async for report in operator.reports()]
    fields = "report_id", "reporter_id", "game_id", "player_id", "reason"
    if as_json:
        for report in found:
            emit(
                {"time": report.create_time.ToJsonString()} | {name: getattr(report, name) for name in fields}
            )
    elif found:
        rows = (
            (local_time(instant(each.create_time)), *(getattr(each, name) for name in fields))
            for each in found
        )
        table(("Time", "Report", "From", "Game", "Player", "Reason"), rows)
    else:
        say("There are no open reports.")
