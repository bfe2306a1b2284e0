"""`t3hex report`."""

import click

from t3hex.client import Client
from t3hex_cli.links import unlinked
from t3hex_cli.listing import id_of
from t3hex_cli.options import with_client
from t3hex_cli.output import say


@click.command()
@click.option("--game", type=unlinked, default="", metavar="GAME_ID", help="The game, by its id or link.")
@click.option("--player", help="The player, by name or id.")
@click.option("--reason", required=True, help="What is wrong. Only operators can read it.")
@with_client
async def report(client: Client, game: str, player: str | None, reason: str) -> None:
    """Report a game or a player to the operator."""
    if not (game or player):
        raise click.UsageError("Give --game, --player or both.")
    await client.report(reason, game=game, player_id=await id_of(client, player))
    say("The operator has your report.")
