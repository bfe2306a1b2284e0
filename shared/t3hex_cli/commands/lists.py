"""The commands that list games, pools and ratings."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TypeVar

import click
from click.core import ParameterSource

from t3hex.client import Client, Game
from t3hex.rules import variant_named
from t3hex.rules.offers import MINUTE
from t3hex.times import instant, millis
from t3hex_cli.options import json_option, with_client
from t3hex_cli.output import emit, local_time, say, table
from t3hex_cli.terminal.summaries import game_summary

T = TypeVar("T")

_limit_option = click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="How many to list."
)
_size_option = click.option(
    "--size", type=click.IntRange(1, 99), default=6, show_default=True, help="The board."
)


async def _first(limit: int, items: AsyncGenerator[T]) -> list[T]:
    taken = []
    async with aclosing(items):
        async for item in items:
            taken.append(item)
            if len(taken) == limit:
                break
    return taken


async def _id_of(client: Client, player: str | None) -> str:
    return "" if player is None else (await client.player(player)).player_id


def _board(variant: str, size: int) -> str:
    return f"{variant_named(variant).title} {size}x{size}"


def _result(game: Game) -> str:
    if (outcome := game.outcome) is None:
        return f"{game.to_move} to move"
    return f"{game.winner} won ({outcome.reason})" if game.winner else "aborted"


@click.command()
@click.argument("player", required=False)
@click.option("--live", is_flag=True, help="Only games in play: everyone's, unless a player is named.")
@_limit_option
@json_option
@with_client
async def games(client: Client, player: str | None, live: bool, limit: int, as_json: bool) -> None:
    """List your games, or a player's, newest first."""
    listed = await _first(limit, (client.live_games if live else client.games)(await _id_of(client, player)))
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
    rows = [
        (pool.setup.variant, pool.setup.size, millis(pool.setup.bank) // MINUTE, pool.seek_count)
        for pool in await client.pools()
    ]
    if as_json:
        for row in rows:
            emit(dict(zip(("variant", "size", "minutes", "waiting"), row, strict=True)))
    else:
        table(
            ("Board", "Minutes", "Waiting"), ((_board(variant, size), *rest) for variant, size, *rest in rows)
        )


@click.command()
@click.argument("player", required=False)
@click.option("--history", is_flag=True, help="List the games that moved the rating on one board.")
@_size_option
@_limit_option
@json_option
@with_client
async def rating(
    client: Client, player: str | None, history: bool, size: int, limit: int, as_json: bool
) -> None:
    """Show your ratings, or a player's."""
    if (
        not history
        and click.get_current_context().get_parameter_source("size") is not ParameterSource.DEFAULT
    ):
        raise click.UsageError("--size goes with --history.")
    player_id = await _id_of(client, player)
    if history:
        await _history(client, player_id, size, limit, as_json)
        return
    ratings = (await client.ratings(player_id)).values()
    if as_json:
        emit({str(item.size): item.rating for item in ratings})
        return
    rows = ((f"{item.size}x{item.size}", item.rating, item.wins, item.losses) for item in ratings)
    table(("Board", "Rating", "Wins", "Losses"), rows)


async def _history(client: Client, player_id: str, size: int, limit: int, as_json: bool) -> None:
    changes = await _first(limit, client.rating_changes(size, player_id))
    if as_json:
        for item in changes:
            emit(
                {
                    "game_id": item.game_id,
                    "opponent_id": item.opponent_id,
                    "change": item.change,
                    "rating": item.rating,
                }
            )
        return
    if not changes:
        say(f"No rated games on {size}x{size}.")
        return
    names = await client.names(item.opponent_id for item in changes)
    table(
        ("Game", "Ended", "Opponent", "Change", "Rating"),
        (
            (
                item.game_id,
                local_time(instant(item.end_time)),
                names[item.opponent_id],
                f"{item.change:+}",
                item.rating,
            )
            for item in changes
        ),
    )


@click.command()
@_size_option
@_limit_option
@json_option
@with_client
async def leaderboard(client: Client, size: int, limit: int, as_json: bool) -> None:
    """Show the best players on a board, and your own rank."""
    standings = await _first(limit, client.leaderboard(size))
    own = await client.standing(size)
    if own and all(item.player_id != own.player_id for item in standings):
        standings.append(own)
    names = await client.names(item.player_id for item in standings)
    rows = [
        (
            item.rank,
            names[item.player_id],
            item.player_id,
            item.rating.rating,
            item.rating.wins,
            item.rating.losses,
            own is not None and item.player_id == own.player_id,
        )
        for item in standings
    ]
    if as_json:
        for row in rows:
            emit(
                dict(zip(("rank", "name", "player_id", "rating", "wins", "losses", "you"), row, strict=True))
            )
    elif rows:
        table(
            ("Rank", "Player", "Id", "Rating", "Wins", "Losses", ""),
            ((*row, "you" if you else "") for *row, you in rows),
        )
    else:
        say(f"Nobody has played a rated game on {size}x{size} yet.")
