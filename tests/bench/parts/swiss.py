"""A Swiss of 500 players: the pairing alone, and from a round's last result until all the next round's games exist."""

import asyncio
import random
import time
from contextlib import AsyncExitStack

from t3hex.client import Client, Operator
from t3hex.tournaments import Format, next_round
from tests.bench.rigs import rig
from tests.support.crosstables import after_round, field

_AT_ONCE = 25


async def run(figures, trial):
    players, rng = 6 if trial else 500, random.Random(1)
    table, seconds = field(Format.SWISS, players), []
    for _ in range(15):
        began = time.perf_counter()
        pairings = next_round(table)
        seconds.append(time.perf_counter() - began)
        table = after_round(table, rng.choice, pairings)
    figures.show("pairing a round, over 15 rounds", seconds, "s")
    figures.show("  the slowest", max(seconds), "s", at_most=5)
    waits = await _on_a_server(players, 5, rng)
    figures.show("on a server, until every game of a round has begun, over 5 rounds", waits, "s")
    figures.show("  the slowest", max(waits), "s", at_most=5)


async def _on_a_server(players, rounds, rng):
    async with rig() as stack, AsyncExitStack() as held:
        operator = await held.enter_async_context(
            Operator(stack.secrets.credentials["operator"], stack.address)
        )
        id = (await operator.create_tournament("Bench", rounds=rounds, pause_seconds=0)).tournament_id
        clients, turns, waits = {}, asyncio.Semaphore(_AT_ONCE), []
        for _ in range(players):
            await (client := await held.enter_async_context(Client(stack.address))).join_tournament(id)
            clients[(await client.me()).player_id] = client

        async def play(pairing):
            first, second = clients[pairing.top_bottom_player_id], clients[pairing.left_right_player_id]
            async with turns:
                game = await second.move(await first.move(await first.game(pairing.game_id), "a1"), "b1")
                await rng.choice([first, second]).resign(game)

        await operator.start_tournament(id)
        for round in range(1, rounds + 1):
            began = time.monotonic()
            while True:
                view = await operator.tournament(id)
                if view.tournament.round == round and view.pairings[0].game_id:
                    break
                await asyncio.sleep(0.05)
            waits.append(time.monotonic() - began)
            await asyncio.gather(*map(play, view.pairings))
    return waits
