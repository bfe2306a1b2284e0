"""`t3hex audit`."""

from pathlib import Path

import click

from t3hex.exports.keys import read_keys
from t3hex_cli.auditing.games import audit_games
from t3hex_cli.auditing.server import audit_server
from t3hex_cli.links import unlinked
from t3hex_cli.options import asynchronous, json_option, server_option
from t3hex_cli.sources import read_file

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("games", nargs=-1, type=unlinked, metavar="FILE_OR_GAME_ID...")
@click.option(
    "--keys", type=_FILE, help="The public keys to trust, from 't3hex keys'. Default: the server's."
)
@click.option("--receipts", type=_FILE, multiple=True, help="A player's receipts. Your own are always used.")
@click.option("--all", "everything", is_flag=True, help="For operators: every game, rating and deadline.")
@click.option(
    "--since", type=_FILE, help="With --all: an earlier checkpoint, to find games removed or replaced."
)
@click.option(
    "--checkpoint",
    type=click.Path(dir_okay=False, path_type=Path),
    help="With --all: where to write the new checkpoint. One that is there already is used as --since.",
)
@json_option
@server_option
@asynchronous
async def audit(
    games: tuple[str, ...],
    keys: Path | None,
    receipts: tuple[Path, ...],
    everything: bool,
    since: Path | None,
    checkpoint: Path | None,
    as_json: bool,
) -> None:
    """Prove results from their logs.

    With files and --keys it needs no server. The exit status is 0 only if all is sound and sealed.
    """
    if everything == bool(games):
        raise click.UsageError("Give either files and game ids, or --all.")
    if (everything and receipts) or (games and (since or checkpoint)):
        raise click.UsageError("--since and --checkpoint go with --all, and --receipts without it.")
    trusted = None if keys is None else read_file(keys, read_keys)
    if everything:
        since = since or (checkpoint if checkpoint and checkpoint.exists() else None)
        raise click.exceptions.Exit(await audit_server(trusted, since, checkpoint, as_json=as_json))
    raise click.exceptions.Exit(await audit_games(games, trusted, receipts, as_json=as_json))
