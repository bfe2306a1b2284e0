"""`t3hex export` and `t3hex keys`."""

from collections.abc import Callable
from functools import partial

import click

from t3hex.client import Client
from t3hex.exports.keys import write_keys
from t3hex.exports.logs import write_log
from t3hex.exports.manifests import PROMISE, Manifest
from t3hex.log.entries import entries_in, void_of
from t3hex.records import Record, write_hexworld, write_moves, write_sgf
from t3hex_cli.links import unlinked
from t3hex_cli.operators import open_operator
from t3hex_cli.options import asynchronous, open_client, server_option, with_client
from t3hex_cli.output import emit, note
from t3hex_cli.past_games import fetch_game
from t3hex_cli.terminal.progress import Progress

_WRITERS: dict[str, Callable[[Record], str]] = {
    "sgf": write_sgf,
    "sgf-mohex": partial(write_sgf, swap_sides=True),
    "moves": write_moves,
    "hexworld": write_hexworld,
}


def _write(text: str) -> None:
    """Writes to standard output in UTF-8, whatever the terminal's encoding."""
    click.echo(text.rstrip("\n").encode())


@click.command()
@click.argument("game_id", type=unlinked, required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["log", *_WRITERS], case_sensitive=False),
    default="log",
    show_default=True,
)
@click.option("--all", "everything", is_flag=True, help="For operators: every log, for 't3hex restore'.")
@server_option
@asynchronous
async def export(game_id: str | None, form: str, everything: bool) -> None:
    """Write a game to standard output.

    sgf-mohex spells a swap in the one way that MoHex, as well as HexGui, loads correctly.
    """
    if everything == (game_id is not None):
        raise click.UsageError("Give either a game id or --all.")
    if game_id is None:
        if form != "log":
            raise click.UsageError("--all writes logs only.")
        await _export_all()
        return
    async with open_client() as client:
        if form == "log":
            _write(await client.export_log(game_id))
        else:
            _write(_WRITERS[form]((await fetch_game(client, game_id)).record))


async def _export_all() -> None:
    manifest, progress = Manifest(), Progress("Exporting")
    async with open_operator() as operator:
        emit(PROMISE)
        async for page in operator.logs():
            for log in page.logs:
                manifest.add(entries := entries_in(log), void := void_of(log))
                _write(write_log(entries, void))
            progress.show(manifest.games, page.next_page_token)
        _write(await operator.sign_statement(manifest.fields()))
    progress.clear()
    note(f"Exported {manifest.games:,} games.")


@click.command()
@with_client
async def keys(client: Client) -> None:
    """Print the public keys that seal the server's logs."""
    _write(write_keys(await client.log_keys()))
