"""The commands of an organiser, who is a player or an operator."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import click

from t3hex.client.tournaments import TournamentCalls
from t3hex.rules import VARIANTS
from t3hex.tournaments import Format
from t3hex_cli.links import unlinked
from t3hex_cli.options import json_option
from t3hex_cli.output import emit, note, printable, say
from t3hex_cli.terminal.tournaments import describe, tournament_summary

Connected = Callable[[Any], Callable[..., Any]]
"""`with_client` or `with_operator`."""

id_argument = click.argument("tournament_id", type=unlinked)


def _start_time(text: str) -> datetime:
    now = datetime.now()
    if wait := re.fullmatch(r"\+?([0-9]{1,6}) ?([smhd])", text.lower()):
        return now + timedelta(seconds=int(wait[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86_400}[wait[2]])
    try:
        if re.fullmatch(r"[0-9]{1,2}:[0-9]{2}", text):
            today = datetime.combine(now, datetime.strptime(text, "%H:%M").time())
            return today if today > now else today + timedelta(days=1)
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise ValueError(
            "Give a wait such as 15m, or a local time such as 19:30 or '2030-01-31 19:30'."
        ) from None


def commands(connected: Connected) -> list[click.Command]:
    @click.command()
    @click.argument("name")
    @click.option(
        "--format",
        type=click.Choice([each.replace("_", "-") for each in Format], case_sensitive=False),
        default="swiss",
        show_default=True,
    )
    @click.option("--variant", type=click.Choice(list(VARIANTS), case_sensitive=False), default="t3")
    @click.option("--size", type=int, help="The board of every game, from 5 to 19. Default: 6.")
    @click.option("--minutes", type=float, help="Each player's bank in a game. Default: 10.")
    @click.option("--move-seconds", type=int, help="The limit for one move. Default: the server's.")
    @click.option("--rounds", type=int, help="For a Swiss. Default: to suit the number of players.")
    @click.option(
        "--start", type=_start_time, metavar="WHEN", help="Such as 15m or 19:30. Default: when you start it."
    )
    @click.option("--pause", "pause_seconds", type=float, help="Seconds between rounds. Default: 30.")
    @click.option("--max-players", type=int, help="Default: as many as are allowed.")
    @click.option("--unlisted", is_flag=True, help="Keep it off the public lists.")
    @click.option("--rated", is_flag=True, help="Only with 't3hex admin tournament create'.")
    @json_option
    @connected
    async def create(calls: TournamentCalls, /, name: str, format: str, as_json: bool, **terms: Any) -> None:
        """Open a tournament for entries, and print its id."""
        created = await calls.create_tournament(name, format.replace("-", "_"), **terms)
        if as_json:
            emit(tournament_summary(created))
            return
        say(created.tournament_id)
        note(f"{describe(created)}\nPlayers enter with: t3hex tournament play {created.tournament_id}")
        if terms["start"] is None:
            admin = "" if created.organiser_id else "admin "
            note(f"Start it with: t3hex {admin}tournament start {created.tournament_id}")

    @click.command()
    @id_argument
    @connected
    async def start(calls: TournamentCalls, tournament_id: str) -> None:
        """Start a tournament now."""
        say(describe(await calls.start_tournament(tournament_id)))

    @click.command()
    @id_argument
    @connected
    async def cancel(calls: TournamentCalls, tournament_id: str) -> None:
        """Pair no more rounds, and take a tournament off the lists."""
        say(describe(await calls.cancel_tournament(tournament_id)))

    @click.command()
    @id_argument
    @click.argument("player")
    @connected
    async def remove(calls: TournamentCalls, tournament_id: str, player: str) -> None:
        """Take a player out of a tournament for good."""
        found = await calls.player(player)
        after = await calls.withdraw(tournament_id, found.player_id)
        say(printable(f"{found.display_name} will not be paired again in {after.terms.name}."))

    return [create, start, cancel, remove]
