"""The commands for signing in and out."""

import sys

import click

from t3hex.client import Client
from t3hex_cli.options import json_option, with_client
from t3hex_cli.output import emit, say


def _password(*, confirm: bool) -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=confirm, err=True))
    return sys.stdin.buffer.readline().decode(errors="replace").rstrip("\r\n")


@click.command()
@click.argument("name")
@with_client
async def register(client: Client, name: str) -> None:
    """Take a name and a password. A guest keeps their games.

    The password is asked for, or read from standard input.
    """
    player = await client.register(name, _password(confirm=True))
    say(f"Registered and signed in as {player.display_name}.")


@click.command("sign-in")
@click.argument("name")
@with_client
async def sign_in(client: Client, name: str) -> None:
    """Sign in with your name and password."""
    say(f"Signed in as {(await client.sign_in(name, _password(confirm=False))).display_name}.")


@click.command("sign-out")
@with_client
async def sign_out(client: Client) -> None:
    """End this sign-in. A guest cannot sign in again."""
    player = await client.sign_out()
    say(f"Signed {player.display_name} out." if player else "Nobody is signed in.")


@click.command()
@json_option
@with_client
async def whoami(client: Client, as_json: bool) -> None:
    """Show who you are signed in as."""
    player = await client.me()
    if as_json:
        emit({"player_id": player.player_id, "name": player.display_name, "guest": player.guest})
    else:
        say(f"{player.display_name} ({player.player_id}) on {client.server}")


@click.command()
@with_client
async def token(client: Client) -> None:
    """Print an access token, for grpcurl and the like."""
    say(await client.access_token())
