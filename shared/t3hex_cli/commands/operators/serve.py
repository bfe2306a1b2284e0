"""`t3hex serve`."""

import click

from t3hex_runtime.services import SERVICES, service_named


@click.command()
@click.argument("name", type=click.Choice(sorted(SERVICES)))
def serve(name: str) -> None:
    """Run one replica of one service, set up by T3HEX_* variables."""
    service_named(name).run()
