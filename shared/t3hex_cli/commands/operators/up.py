"""`t3hex up`."""

import asyncio
from pathlib import Path

import click

from t3hex.client.rpc.transport import DEFAULT_PORT
from t3hex_cli.launcher.folders import default_data_folder
from t3hex_cli.launcher.ports import why_unusable
from t3hex_cli.launcher.signals import unless_stopped
from t3hex_cli.launcher.stack import Stack
from t3hex_cli.operators import credential_left_for
from t3hex_cli.options import asynchronous
from t3hex_cli.output import note, say

_PORT = click.IntRange(1, 65535)
_WEB_PORT_OFFSET = 1000


@click.command()
@click.option(
    "--data", type=click.Path(file_okay=False, path_type=Path), help="Where games, keys and logs are kept."
)
@click.option("--port", type=_PORT, default=DEFAULT_PORT, show_default=True, help="The gRPC port.")
@click.option(
    "--web-port",
    type=_PORT,
    help="The port of the page and the JSON API.  [default: the gRPC port + 1000, if free]",
)
@click.option("--replicas", type=click.IntRange(1, 4), default=1, help="Processes for each service.")
@asynchronous
async def up(data: Path | None, port: int, web_port: int | None, replicas: int) -> None:
    """Run the whole server on this machine, until Ctrl-C."""
    if web_port == port:
        raise click.UsageError("--port and --web-port must differ.")
    # A browser keeps a sign-in for one port, so the default is the same at every start.
    if web_port is None and why_unusable(port + _WEB_PORT_OFFSET) is None:
        web_port = port + _WEB_PORT_OFFSET
    folder = data or default_data_folder()

    async def run() -> None:
        async with Stack(folder, port=port, web_port=web_port, replicas=replicas, say=note) as stack:
            with credential_left_for(stack.address, stack.secrets.credentials["operator"]):
                say(f"ready on {stack.address} and {stack.web_url} (data and logs in {stack.folder})")
                server = "" if port == DEFAULT_PORT else f" --server {stack.address}"
                note(
                    f"Open {stack.web_url} in a browser, or in another terminal: t3hex play --vs master{server}"
                )
                await asyncio.Future()

    await unless_stopped(run())
    note("stopped")
