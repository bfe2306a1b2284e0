"""`t3hex games` and `t3hex pools`."""

import click

from t3hex.client import Client, Game
from t3hex.rules import variant_named
from t3hex.rules.offers import MINUTE
from t3hex.times import instant, millis
from t3hex_cli.listing import first, id_of, limit_option
from t3hex_cli.options import json_option, with_client
from t3hex_cli.output import emit, local_time, say, table
from t3hex_cli.terminal.summaries import game_summary


def _board(variant: str, size: int) -> str:
    return f"{variant_named(variant).display_name} {size}x{size}"


def _result(game: Game) -> str:
    if (outcome := game.outcome) is None:
        return f"{game.to_move} to move"
    voided = ", voided" if game.message.HasField("void_ruling") else ""
    return f"{game.winner} won ({outcome.reason}){voided}" if game.winner else "aborted"


@click.command()
@click.argument("player", required=False)
@click.option("--live", is_flag=True, help="Only games in play: everyone's, unless a player is named.")
@limit_option
@json_option
@with_client
async def games(client: Client, player: str | None, live: bool, limit: int, as_json: bool) -> None:
    """List your games, or a player's, newest first."""
    listed = await first(limit, (client.live_games if live else client.games)(await id_of(client, player)))
    if as_json:
        for game in listed:
            emit(game_summary(game))
        return
    if not listed:
        say("No games.")
        return
    names = await client.names(seat.player_id for game in listed for seat in game.seats)
    table(
        ("Game", "Started", "Board", "Players", "Moves", "Result"),
        (
            (
                game.game_id,
                local_time(instant(game.message.start_time)),
                _board(game.message.variant, game.message.size) + (" rated" if game.message.rated else ""),
                " v ".join(names[seat.player_id] for seat in game.seats),
                len(game.moves),
                _result(game),
            )
            for game in listed
        ),
    )


@click.command()
@json_option
@with_client
async def pools(client: Client, as_json: bool) -> None:
    """Show how many are waiting for each board and bank."""
    rows = []
    for pool in await client.pools():
        variant, size, minutes = pool.setup.variant, pool.setup.size, millis(pool.setup.bank) // MINUTE
        move_seconds = pool.setup.move_limit.seconds
        if as_json:
            fields = {"variant": variant, "size": size, "minutes": minutes, "waiting": pool.seek_count}
            emit(fields | {"rated": pool.rated} | ({"move_seconds": move_seconds} if move_seconds else {}))
        else:
            notes = ["rated" if pool.rated else "", f"{move_seconds} s a move" if move_seconds else ""]
            rows.append((_board(variant, size), minutes, pool.seek_count, ", ".join(filter(None, notes))))
    if rows:
        table(("Board", "Minutes", "Waiting", ""), rows)
