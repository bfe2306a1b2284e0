"""`t3hex up`."""

import asyncio
from pathlib import Path

import click

from t3hex.client.transport import DEFAULT_PORT
from t3hex_cli.launcher.folders import default_data_folder
from t3hex_cli.launcher.signals import unless_stopped
from t3hex_cli.launcher.stack import Stack
from t3hex_cli.operators import credential_left_for
from t3hex_cli.options import asynchronous
from t3hex_cli.output import note, say

_PORT = click.IntRange(1, 65535)


@click.command()
@click.option(
    "--data", type=click.Path(file_okay=False, path_type=Path), help="Where games, keys and logs are kept."
)
@click.option("--port", type=_PORT, default=DEFAULT_PORT, show_default=True, help="The gRPC port.")
@click.option(
    "--web-port", type=_PORT, expose_value=False, help="Reserved for the web page; nothing listens there."
)
@click.option("--replicas", type=click.IntRange(1, 4), default=1, help="Processes for each service.")
@asynchronous
async def up(data: Path | None, port: int, replicas: int) -> None:
    """Run the whole server on this machine, until Ctrl-C."""

    async def run() -> None:
        async with Stack(data or default_data_folder(), port=port, replicas=replicas, say=note) as stack:
            with credential_left_for(stack.address, stack.secrets.credentials["operator"]):
                say(f"ready on {stack.address} (data and logs in {stack.folder})")
                server = "" if port == DEFAULT_PORT else f" --server {stack.address}"
                note(f"In another terminal: t3hex play --vs master{server}")
                await asyncio.Future()

    await unless_stopped(run())
    note("stopped")
