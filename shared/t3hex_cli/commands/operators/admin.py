"""`t3hex admin`: what an operator does to games, accounts, keys and streams."""

import time
from collections.abc import Sequence
from typing import Literal

import click

from t3hex.client import Operator
from t3hex.times import instant
from t3hex_cli.commands.operators import fair_play, sites
from t3hex_cli.commands.tournaments.group import operators_tournament
from t3hex_cli.operators import with_operator
from t3hex_cli.options import json_option
from t3hex_cli.output import EXIT_WRONG, complain, emit, local_time, say, table
from t3hex_runtime.services import CONSUMERS

_note_option = click.option("--note", default="", help="Why, for the record.")


@click.group()
def admin() -> None:
    """For operators: games, accounts, tournaments, sites, keys and streams. Each action is recorded."""


for _command in (
    fair_play.void,
    fair_play.suspects,
    fair_play.reports,
    sites.site_key,
    sites.revoke_site_key,
    sites.webhook,
    sites.sites,
    operators_tournament,
):
    admin.add_command(_command)


@admin.command()
@click.argument("game_id")
@_note_option
@with_operator
async def abort(operator: Operator, game_id: str, note: str) -> None:
    """End a game with no winner."""
    say(f"Aborted game {game_id} after {len((await operator.abort(game_id, note)).moves)} moves.")


@admin.command()
@click.argument("player")
@click.option("--lift", is_flag=True, help="Let the player sign in again.")
@_note_option
@with_operator
async def ban(operator: Operator, player: str, lift: bool, note: str) -> None:
    """Sign a player out everywhere, keep them out, and take them off the leaderboards."""
    found = await operator.player(player)
    await operator.set_ban(found.player_id, banned=not lift, note=note)
    say(f"{found.display_name} ({found.player_id}) is {'no longer ' * lift}banned.")


@admin.command()
@click.argument("player")
@click.confirmation_option(prompt="This cannot be undone. Erase the account?")
@with_operator
async def erase(operator: Operator, player: str) -> None:
    """Forget an account's name and password. Its games stay, under its id."""
    found = await operator.player(player)
    await operator.erase(found.player_id)
    say(f"Erased {found.display_name} ({found.player_id}).")


@admin.command()
@click.argument("player")
@click.argument("name", default="")
@with_operator
async def rename(operator: Operator, player: str, name: str) -> None:
    """Take a player's name away, and give them NAME. The old one still signs them in."""
    found = await operator.player(player)
    renamed = await operator.rename(found.player_id, name)
    say(f"{found.display_name} ({found.player_id}) is now {renamed.display_name}.")


@admin.command("recovery-code")
@click.argument("player")
@with_operator
async def recovery_code(operator: Operator, player: str) -> None:
    """Print a new recovery code. Whoever gets it can take the account."""
    say(await operator.create_recovery_code((await operator.player(player)).player_id))


@admin.command("rotate-key")
@click.argument("kind", type=click.Choice(["seal", "dice", "token"]))
@with_operator
async def rotate_key(operator: Operator, kind: Literal["seal", "dice", "token"]) -> None:
    """Make a new key, with no downtime."""
    key_id, start = await operator.rotate_key(kind)
    advice = " Auditors will need 't3hex keys' again." if kind == "seal" else ""
    say(f"The {kind} key {key_id} comes into use in {max(0, start / 1000 - time.time()):.0f} s.{advice}")


@admin.command("declare-restore")
@click.option("--reason", required=True, help="What happened. It is public, and can never be changed.")
@click.option(
    "--kept",
    type=click.IntRange(0, 2**62),
    help="How many of the ledger's entries the backup held. Default: as many as when PostgreSQL last started.",
)
@with_operator
async def declare_restore(operator: Operator, reason: str, kept: int | None) -> None:
    """Put on record that the server was restored from a backup, and may have lost games."""
    say(
        f"The ledger declares a restore that kept its first {await operator.declare_restore(reason, kept):,} entries."
    )


@admin.command("set-aside")
@with_operator
async def set_aside(operator: Operator) -> None:
    """List the dead letters: stream entries that a service could not read."""
    answer = await operator.set_aside_entries()
    _warn_of(answer.unreachable, "entries")
    if entries := answer.entries:
        table(
            ("Service", "Stream", "Entry", "Begins"),
            ((e.service, e.stream, e.entry_id, e.content[:16].hex()) for e in entries),
        )
    else:
        say("There are no dead letters.")


@admin.command()
@click.argument("service", type=click.Choice(CONSUMERS))
@click.option(
    "--discard", is_flag=True, help="Drop those that are still unreadable. Nothing is lost by that."
)
@with_operator
async def retry(operator: Operator, service: str, discard: bool) -> None:
    """Hand a service its dead letters again.

    The exit status is 1 if any is still unreadable.
    """
    answer = await operator.retry_set_aside(service, discard=discard)
    fate = "Discarded" if discard else "Still unreadable"
    say(f"Handled: {answer.handled_count}. {fate}: {answer.unreadable_count}.")
    if answer.unreadable_count and not discard:
        complain("--discard would drop those. Nothing is lost by that.")
        raise click.exceptions.Exit(EXIT_WRONG)


@admin.command()
@click.option("--limit", type=click.IntRange(1, 200), default=20, show_default=True)
@json_option
@with_operator
async def history(operator: Operator, limit: int, as_json: bool) -> None:
    """List what operators have done, newest first."""
    answer = await operator.actions(limit)
    actions = answer.actions
    _warn_of(answer.unreachable, "actions")
    fields = ("operator", "service", "method", "request", "result")
    if as_json:
        for action in actions:
            emit({"time": action.time.ToJsonString()} | {name: getattr(action, name) for name in fields})
    else:
        rows = (
            (local_time(instant(action.time)), *(getattr(action, name) for name in fields))
            for action in actions
        )
        table(("Time", *map(str.capitalize, fields)), rows)


def _warn_of(unreachable: Sequence[str], things: str) -> None:
    if unreachable:
        complain(f"No answer came from {', '.join(unreachable)}, so some {things} may be missing.")
