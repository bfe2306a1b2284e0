"""The commands for signing in and out."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from t3hex.client import Client
from t3hex_cli.options import json_option, with_client
from t3hex_cli.output import emit, say


def _secret(
    name: str, prompt: str, *, confirm: bool = False
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Gives the command a secret, asked for or read from standard input. An argument could be seen by others."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def asking(**arguments: Any) -> None:
            if sys.stdin.isatty():
                arguments[name] = click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True)
            else:
                arguments[name] = sys.stdin.buffer.readline().decode(errors="replace").rstrip("\r\n")
            command(**arguments)

        return asking

    return decorate


@click.command()
@click.argument("name")
@_secret("password", "Password", confirm=True)
@with_client
async def register(client: Client, name: str, password: str) -> None:
    """Take a name and a password. A guest keeps their games.

    The password is asked for, or read from standard input.
    """
    say(f"Registered and signed in as {(await client.register(name, password)).display_name}.")


@click.command("sign-in")
@click.argument("name", required=False)
@click.option("--open-id", is_flag=True, help="Give an ID token from the site's own sign-in, and no name.")
@_secret("secret", "Password or ID token")
@with_client
async def sign_in(client: Client, name: str | None, open_id: bool, secret: str) -> None:
    """Sign in with your name and password."""
    if open_id == (name is not None):
        raise click.UsageError("Give either your name or --open-id.")
    player = await (client.sign_in_with_open_id(secret) if name is None else client.sign_in(name, secret))
    say(f"Signed in as {player.display_name}.")


@click.command("change-password")
@click.argument("name")
@_secret("password", "Password until now")
@_secret("new_password", "New password", confirm=True)
@with_client
async def change_password(client: Client, name: str, password: str, new_password: str) -> None:
    """Change your password, and sign out everywhere else."""
    await client.change_password(name, password, new_password)
    say("The password is changed.")


@click.command("sign-out")
@click.option("--force", is_flag=True, help="Sign out even a guest, who then loses their games.")
@with_client
async def sign_out(client: Client, force: bool) -> None:
    """End this sign-in."""
    player = await client.sign_out(even_a_guest=force)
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
