"""`t3hex serve`."""

from importlib.metadata import entry_points

import click

_SERVICES = entry_points(group="t3hex.services")


@click.command()
@click.argument("name", type=click.Choice(sorted(_SERVICES.names)))
def serve(name: str) -> None:
    """Run one replica of one service, set up by T3HEX_* variables."""
    _SERVICES[name].load().run()
