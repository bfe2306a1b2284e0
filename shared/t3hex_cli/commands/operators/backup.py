"""`t3hex backup` and `t3hex restore-backup`."""

from pathlib import Path

import click

from t3hex_cli.commands.operators.up import data_option
from t3hex_cli.launcher.backups import restore_backup as restore
from t3hex_cli.launcher.backups import write_backup
from t3hex_cli.options import asynchronous
from t3hex_cli.output import note, say


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@asynchronous
async def backup(file: Path, data: Path) -> None:
    """Back up the server that 't3hex up' runs into FILE, while games go on."""
    await write_backup(data, file, note)
    say(f"Wrote {file}. It holds the server's private keys, so keep it safe, and on another machine.")


@click.command("restore-backup")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@asynchronous
async def restore_backup(file: Path, data: Path) -> None:
    """Make a new data folder from a file that 't3hex backup' wrote."""
    await restore(file, data, note)
    say(f"Restored {file} into {data}. Start it with: t3hex up --data {data}")
