"""The commands for signing in and out."""

import sys
from collections.abc import Awaitable, Callable

import click

from t3hex.client import Client
from t3hex.v1.account_pb2 import Player
from t3hex_cli.options import asynchronous, json_option, open_client, server_option, with_client
from t3hex_cli.output import emit, say


def _secret(prompt: str, *, confirm: bool = False) -> str:
    """Reads a secret from standard input. Call it before the event loop starts, which would delay Ctrl-C."""
    if sys.stdin.isatty():
        return str(click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True))
    return sys.stdin.buffer.readline().decode(errors="replace").rstrip("\r\n")


@asynchronous
async def _sign_in_by(call: Callable[[Client], Awaitable[Player]], news: str) -> None:
    async with open_client() as client:
        say(f"{news} as {(await call(client)).display_name}.")


@click.command()
@click.argument("name")
@server_option
def register(name: str) -> None:
    """Take a name and a password. A guest keeps their games.

    The password is asked for, or read from standard input.
    """
    password = _secret("Password", confirm=True)
    _sign_in_by(lambda client: client.register(name, password), "Registered and signed in")


@click.command("sign-in")
@click.argument("name", required=False)
@click.option("--open-id", is_flag=True, help="Give an ID token from the site's own sign-in, and no name.")
@server_option
def sign_in(name: str | None, open_id: bool) -> None:
    """Sign in with your name and password."""
    if open_id == (name is not None):
        raise click.UsageError("Give either your name or --open-id.")
    secret = _secret("ID token" if open_id else "Password")
    _sign_in_by(
        lambda client: client.sign_in_with_open_id(secret) if name is None else client.sign_in(name, secret),
        "Signed in",
    )


@click.command("change-password")
@click.argument("name")
@server_option
def change_password(name: str) -> None:
    """Change your password, and sign out everywhere else."""
    old, new = _secret("Password until now"), _secret("New password", confirm=True)
    _sign_in_by(lambda client: client.change_password(name, old, new), "The password is changed. Signed in")


@click.command("sign-out")
@click.option("--force", is_flag=True, help="Sign out even a guest, who then loses their games.")
@with_client
async def sign_out(client: Client, force: bool) -> None:
    """End this sign-in."""
    player = await client.sign_out(force=force)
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
