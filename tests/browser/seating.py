"""Puts a visitor in a game whose other side the test plays."""

from tests.support.calls import first_where, paired, player_id
from tests.support.web import post

PASSWORD = "not a secret"


async def registered(client, name=None):
    name = name or f"Soldier-{(await player_id(client))[:10]}"
    await client.register(name, PASSWORD)
    return name


async def signed_in(visit, site, client, name=None, **device):
    """A visitor who is the same player as the client."""
    credentials = {"name": await registered(client, name), "password": PASSWORD}
    visitor = await visit(**device)
    await visitor.adopt((await post(site, "", "Account.SignIn", credentials))["tokens"])
    return visitor


async def seated(visit, site, guests, prepare=None, **device):
    """A visitor at a new 6 × 6 game as the Soldiers, and the match, which can move for either side."""
    match = await paired(*await guests(site))
    visitor = await signed_in(visit, site, match.first, **device)
    if prepare:
        await prepare(visitor.page)
    await visitor.page.goto(f"/game/{match.game_id}")
    assert await visitor.await_turn()
    return visitor, match


async def reply(match, move):
    """Waits for the visitor's move, and answers it."""
    match.game = await first_where(match.second.follow(match.game_id), lambda game: game.my_turn)
    await match.play(move)
