"""`t3hex compile`."""

import click

from t3hex_cli.output import note


@click.command()
def compile() -> None:
    """Compile Zen now, if that has not been done, so that no later start has to."""
    from t3hex_cli.compiling import load_zen

    load_zen(note)
