"""The commands that read tournaments, for a player or an operator."""

import click

from t3hex.client.tournaments import TournamentCalls
from t3hex_cli.commands.tournaments.organising import Connected, id_argument
from t3hex_cli.listing import first, limit_option
from t3hex_cli.options import json_option
from t3hex_cli.output import emit, say
from t3hex_cli.terminal.tournaments import list_tournaments, show_view, tournament_summary, view_summary


def commands(connected: Connected) -> list[click.Command]:
    @click.command("list")
    @click.option("--finished", is_flag=True, help="Those that have finished.")
    @click.option("--own", is_flag=True, help="All that you have entered or organised.")
    @limit_option
    @json_option
    @connected
    async def listing(calls: TournamentCalls, finished: bool, own: bool, limit: int, as_json: bool) -> None:
        """List the tournaments that are open or running."""
        if finished and own:
            raise click.UsageError("Give either --finished or --own.")
        listed = await first(
            limit, calls.tournaments("own" if own else "finished" if finished else "current")
        )
        if as_json:
            for tournament in listed:
                emit(tournament_summary(tournament))
        elif listed:
            list_tournaments(listed)
        else:
            say("No tournaments.")

    @click.command()
    @id_argument
    @click.option(
        "--round", type=click.IntRange(1, 1000), help="Whose pairings to show. Default: the latest."
    )
    @json_option
    @connected
    async def standings(calls: TournamentCalls, tournament_id: str, round: int | None, as_json: bool) -> None:
        """Show a tournament's standings, and one round's pairings."""
        view = await calls.tournament(tournament_id, round=round or 0)
        emit(view_summary(view)) if as_json else await show_view(calls, view)

    @click.command()
    @id_argument
    @json_option
    @connected
    async def follow(calls: TournamentCalls, tournament_id: str, as_json: bool) -> None:
        """Show the standings after each change, until a tournament ends."""
        async for view in calls.follow_tournament(tournament_id):
            if as_json:
                emit(view_summary(view))
            else:
                click.clear()
                await show_view(calls, view)

    @click.command()
    @id_argument
    @connected
    async def export(calls: TournamentCalls, tournament_id: str) -> None:
        """Write a tournament and its games' logs to standard output."""
        async for text in calls.export_tournament(tournament_id):
            click.echo(text.encode(), nl=False)

    return [listing, standings, follow, export]
