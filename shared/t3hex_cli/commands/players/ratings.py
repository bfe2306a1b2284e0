"""`t3hex rating` and `t3hex leaderboard`."""

import click

from t3hex.client import Client
from t3hex.refusals import Reason, Refusal
from t3hex.rules.offers import Zen, either
from t3hex.times import instant
from t3hex.v1.rating_pb2 import RatingChange
from t3hex_cli.listing import first, id_of, limit_option
from t3hex_cli.options import given, json_option, with_client
from t3hex_cli.output import emit, local_time, say, table

_size_option = click.option(
    "--size", type=click.IntRange(1, 99), default=6, show_default=True, help="The board."
)


@click.command()
@click.argument("player", required=False)
@click.option("--history", is_flag=True, help="List the games that moved the rating on one board.")
@_size_option
@limit_option
@json_option
@with_client
async def rating(
    client: Client, player: str | None, history: bool, size: int, limit: int, as_json: bool
) -> None:
    """Show your ratings, or a player's: on every board, unless --size names one."""
    if given("limit") and not history:
        raise click.UsageError("--limit goes with --history.")
    player_id = await id_of(client, player)
    if zen := Zen.of(player_id):
        raise Refusal(
            Reason.BAD_REQUEST, f"{zen.display_name} has no rating: games against Zen are not rated."
        )
    if history:
        await _history(client, player_id, size, limit, as_json)
        return
    by_size = await client.ratings(player_id)
    if given("size") and size not in by_size:
        sizes = either([str(rated) for rated in by_size])
        raise Refusal(Reason.BOARD_NOT_OFFERED, f"Size {size} has no ratings. Choose {sizes}.")
    ratings = [by_size[size]] if given("size") else by_size.values()
    if as_json:
        emit({str(item.size): item.rating for item in ratings})
        return
    rows = ((f"{item.size}x{item.size}", item.rating, item.wins, item.losses) for item in ratings)
    table(("Board", "Rating", "Wins", "Losses"), rows)


async def _history(client: Client, player_id: str, size: int, limit: int, as_json: bool) -> None:
    changes = await first(limit, client.rating_changes(size, player_id))
    if as_json:
        for item in changes:
            fields = {name: getattr(item, name) for name in ("game_id", "opponent_id", "change", "rating")}
            emit(fields | ({"void_reason": item.void_reason} if item.void_reason else {}))
        return
    if not changes:
        say(f"No rated games on {size}x{size}.")
        return
    names = await client.names(item.opponent_id for item in changes)
    rows = (
        (c.game_id, local_time(instant(c.end_time)), names[c.opponent_id], _change_in(c), c.rating)
        for c in changes
    )
    table(("Game", "Ended", "Opponent", "Change", "Rating"), rows)


def _change_in(item: RatingChange) -> str:
    return f"voided: {item.void_reason}" if item.void_reason else f"{item.change:+}"


@click.command()
@_size_option
@limit_option
@json_option
@with_client
async def leaderboard(client: Client, size: int, limit: int, as_json: bool) -> None:
    """Show the best players on a board, and your own rank."""
    standings = await first(limit, client.leaderboard(size))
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
                dict(zip(("rank", "name", "player_id", "rating", "wins", "losses", "own"), row, strict=True))
            )
    elif rows:
        table(
            ("Rank", "Player", "Id", "Rating", "Wins", "Losses", ""),
            ((*row, "you" if is_own else "") for *row, is_own in rows),
        )
    else:
        say(f"Nobody has played a rated game on {size}x{size} yet.")
