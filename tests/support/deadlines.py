"""Games with a near deadline. They are written straight into the log, so no move of a test races a clock."""

import asyncio
from contextlib import closing
from uuid import uuid4

from t3hex.ids import derive_id
from t3hex.log.entries import NO_HASH
from t3hex_game.storage.store import Append
from t3hex_runtime.postgres.database import Database
from tests.support.calls import player_id
from tests.support.games import LocalGame
from tests.support.sql import store_on


async def stored_game(stack, players, moves, *, move_limit, age=0, **terms):
    """The id and the deadline of a 6 × 6 game whose moves were all made `age` milliseconds ago.

    `players` are clients or Zen's ids, the Soldiers first. `move_limit` is in milliseconds.
    """
    ids = tuple([each if isinstance(each, str) else await player_id(each) for each in players])
    terms |= {"players": ids, "move_limit": move_limit}
    game = LocalGame(game_id=derive_id(uuid4().hex), now=await stack.now() - age, **terms).play(
        *moves, after=0
    )
    with closing(await Database.open(stack.postgres_url, 1, "test")) as pool:
        database, previous_hash = pool.held(), NO_HASH
        store = await store_on(database)
        await database.rows("BEGIN")
        for step in game.log.steps:
            assert await store.append([Append(step, previous_hash)])
            previous_hash = step.entries[-1].hash
        await database.rows("COMMIT")
    return game.log.game_id, game.state.deadline(game.state.to_move)


async def until(stack, instant):
    """Waits until the database's clock, which is the games' clock, has reached the instant."""
    await asyncio.sleep((instant - await stack.now()) / 1000)


async def overdue_game(stack, players, moves, **terms):
    """The id of a game whose mover has run out of time."""
    game_id, deadline = await stored_game(stack, players, moves, move_limit=1, **terms)
    await until(stack, deadline + 250)  # A replica's reading of the database's clock may lag a little.
    return game_id
