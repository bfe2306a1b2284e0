"""The two groups of commands: a player's, and an operator's."""

import click

from t3hex_cli.commands.tournaments import checking, following, organising, playing
from t3hex_cli.operators import with_operator
from t3hex_cli.options import with_client


@click.group()
def tournament() -> None:
    """Create, join, play and follow tournaments."""


@click.group("tournament")
def operators_tournament() -> None:
    """Hold a tournament, which may be rated, or act in anyone's."""


for _group, _connected in ((tournament, with_client), (operators_tournament, with_operator)):
    for _command in (*organising.commands(_connected), *following.commands(_connected)):
        _group.add_command(_command)
for _command in (playing.join, playing.play, playing.withdraw, checking.audit):
    tournament.add_command(_command)
