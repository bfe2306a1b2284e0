"""`t3hex rebuild`."""

import click

from t3hex.client import Operator
from t3hex_cli.operators import with_operator
from t3hex_cli.output import EXIT_WRONG, complain, printable, say
from t3hex_cli.terminal.progress import Progress


@click.command()
@with_operator
async def rebuild(operator: Operator) -> None:
    """For operators: drop the game lists, ratings and deadlines, and make them again from the logs."""
    progress, games, damaged = Progress("Rebuilding the game lists"), 0, False
    async for page in operator.rebuild_game_lists():
        for game_id in page.damaged_game_ids:
            progress.clear()
            complain(
                printable(f"The log of game {game_id} is damaged. Audit it, and restore it from an export.")
            )
            damaged = True
        progress.show(games := games + page.game_count, page.next_page_token)
    progress.clear()
    say(f"Rebuilt the lists of {games:,} games.")
    say(f"Rebuilt {await operator.rebuild_deadlines():,} deadlines.")
    await operator.rebuild_ratings()
    say("Rebuilt the ratings.")
    raise click.exceptions.Exit(EXIT_WRONG if damaged else 0)
