"""What the commands that print lists share."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TypeVar

import click

from t3hex.client import Client

T = TypeVar("T")

limit_option = click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="How many to list."
)


async def first(limit: int, items: AsyncGenerator[T]) -> list[T]:
    taken = []
    async with aclosing(items):
        async for item in items:
            taken.append(item)
            if len(taken) == limit:
                break
    return taken


async def id_of(client: Client, player: str | None) -> str:
    """Looks up a player's id. With no player it returns "", and the server applies its default."""
    return "" if player is None else (await client.player(player)).player_id
