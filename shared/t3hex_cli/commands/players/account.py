"""The commands for a player's account."""

import sys
from collections.abc import Awaitable, Callable
from functools import partial

import click
from google.protobuf.json_format import MessageToDict

from t3hex.client import Client
from t3hex.v1.account_pb2 import Player
from t3hex_cli.options import asynchronous, json_option, open_client, server_option, with_client
from t3hex_cli.output import emit, note, say


def _secret(prompt: str, *, confirm: bool = False, optional: bool = False) -> str:
    """Reads a secret from standard input. Call it before the event loop starts, which would delay Ctrl-C."""
    if sys.stdin.isatty():
        default = "" if optional else None
        return str(
            click.prompt(
                prompt, default, show_default=False, hide_input=True, confirmation_prompt=confirm, err=True
            )
        )
    return sys.stdin.buffer.readline().decode(errors="replace").rstrip("\r\n")


@asynchronous
async def _sign_in_by(call: Callable[[Client], Awaitable[Player]], news: str) -> None:
    async with open_client() as client:
        say(f"{news} as {(await call(client)).display_name}.")
        if client.recovery_code:
            note(
                f"Keep this code. With it, 't3hex recover' replaces a forgotten password: {client.recovery_code}"
            )


@click.command()
@click.argument("name")
@click.option("--bot", is_flag=True, help="Make a bot account, for 't3hex connect'. It stays one for good.")
@server_option
def register(name: str, bot: bool) -> None:
    """Take a name and a password. A guest keeps their games.

    The password is asked for, or read from standard input.
    """
    password = _secret("Password", confirm=True)
    _sign_in_by(lambda client: client.register(name, password, bot=bot), "Registered and signed in")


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


@click.command()
@click.argument("name")
@server_option
def recover(name: str) -> None:
    """Replace a forgotten password, with your recovery code."""
    code, new = _secret("Recovery code"), _secret("New password", confirm=True)
    _sign_in_by(lambda client: client.recover(name, code, new), "The password is changed. Signed in")


@click.command()
@click.argument("name")
@with_client
async def rename(client: Client, name: str) -> None:
    """Change your name, which is also the one that you sign in by."""
    say(f"You are now {(await client.rename(name)).display_name}.")


@click.command("export-account")
@with_client
async def export_account(client: Client) -> None:
    """Print your account, ratings and games as JSON."""
    as_json, ratings = (
        partial(MessageToDict, always_print_fields_with_no_presence=True),
        await client.ratings(),
    )
    emit(
        {
            "account": as_json(await client.account()),
            "ratings": list(map(as_json, ratings.values())),
            "ratingChanges": [
                as_json(each) for size in ratings async for each in client.rating_changes(size)
            ],
            "games": [as_json(game.message) async for game in client.games()],
        }
    )


@click.command("delete-account")
@click.confirmation_option(prompt="This cannot be undone. Delete your account?")
@server_option
def delete_account() -> None:
    """Erase your account for good. Your games stay, under your id.

    The password is asked for, or with --yes read from standard input. Leave it empty if you have none.
    """
    _delete(_secret("Password", optional=True))


@asynchronous
async def _delete(password: str) -> None:
    async with open_client() as client:
        player = await client.me()
        await client.delete_account(password)
        say(f"The account of {player.display_name} is deleted.")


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
