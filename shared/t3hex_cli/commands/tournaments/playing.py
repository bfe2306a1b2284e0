"""The commands of a player in a tournament."""

from contextlib import aclosing

import click

from t3hex.client import Client
from t3hex.v1.tournament_pb2 import ENTRY_STATUS_NO_SHOW
from t3hex_cli.commands.players.play import PATIENCE_SECONDS, run_session
from t3hex_cli.commands.tournaments.organising import id_argument
from t3hex_cli.options import json_option, with_client
from t3hex_cli.output import emit, note, printable, say
from t3hex_cli.terminal.tournaments import describe, show_view, view_summary

_WAITING = "Waiting for your next game. Ctrl-C leaves, and a game that you miss is forfeited."


@click.command()
@id_argument
@with_client
async def join(client: Client, tournament_id: str) -> None:
    """Enter a tournament, to play in it later."""
    say(describe(await client.join_tournament(tournament_id)))
    if (await client.me()).bot:
        say("The bot is in. It plays its games while 't3hex connect' is running.")
    else:
        say(f"You are in. To be taken to each of your games, run: t3hex tournament play {tournament_id}")


@click.command()
@id_argument
@with_client
async def withdraw(client: Client, tournament_id: str) -> None:
    """Leave a tournament. A game in play goes on."""
    say(printable(f"You will not be paired in {(await client.withdraw(tournament_id)).terms.name}."))


@click.command()
@id_argument
@json_option
@with_client
async def play(client: Client, tournament_id: str, as_json: bool) -> None:
    """Enter a tournament, and play each of your games as it starts."""
    note(describe(await client.join_tournament(tournament_id)))
    note(_WAITING)
    client.patience = PATIENCE_SECONDS
    async with aclosing(client.tournament_games(tournament_id)) as games:
        async for game in games:
            note(f"\a\nRound {game.message.tournament.round}")
            game = await run_session(client, game, as_json)
            if (outcome := game.outcome) is None:
                note(f"To return to the tournament: t3hex tournament play {tournament_id}")
                return
            if outcome.winner is None and outcome.ended_by is not None:
                own = game.position.variant.side_names[outcome.ended_by] == game.you
                note(f"In the tournament, you {'lose' if own else 'win'} this game by forfeit.")
            note(_WAITING)
    view, me = await client.tournament(tournament_id), await client.me()
    emit(view_summary(view)) if as_json else await show_view(client, view)
    no_shows = [row.player_id for row in view.standings if row.status == ENTRY_STATUS_NO_SHOW]
    if me.player_id in no_shows and not view.tournament.HasField("end_time"):
        note("You missed a first move, so you are not being paired. Run this again to return.")
