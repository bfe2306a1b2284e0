"""Zen's reply to honest players, while one address runs 100 guests with 100 games each.

The limit on new games is raised, since by default it would stop that address at half of them.
"""

import asyncio
import random
import time
from contextlib import suppress

from t3hex import Refusal
from t3hex.client import Operator
from t3hex_cli.tasks import together
from tests.bench.rigs import rig
from tests.support.calls import play_out
from tests.support.sockets import socket_to

HONEST = {"from another address": "127.0.0.2", "from the crowd's address": "127.0.0.1"}


async def replies(ours, source, seconds):
    """Plays Zen Master from the address `source`. Returns the seconds from each move to Zen's reply."""
    player, waits, end = await ours.player(), [], time.monotonic() + seconds

    async def my_turn(socket, tag, ply):
        while True:
            game = (await socket.answer(tag))["update"]["game"]
            if "deadline" not in game or game["nextPly"] >= ply:
                return game

    async with socket_to(ours.web_url, await player.access_token(), local_addr=(source, 0)) as socket:
        tag = 0
        while time.monotonic() < end:
            tag += 2
            started = await player.play_zen("master", side="soldiers")
            await socket.send(tag, watch={"gameId": started.game_id})
            game = await my_turn(socket, tag, 1 if started.my_turn else 2)
            while "deadline" in game and time.monotonic() < end:
                move = {
                    "gameId": game["gameId"],
                    "ply": game["nextPly"],
                    "move": random.choice(game["legalMoves"]),
                }
                began = time.monotonic()
                await socket.send(tag + 1, move=move)
                game = await my_turn(socket, tag, move["ply"] + 2)
                waits.append(time.monotonic() - began)
                await asyncio.sleep(0.5)
    return waits


async def run(figures, trial):
    guests, games, seconds = (3, 3, 2) if trial else (100, 100, 20)
    async with rig(move_seconds="") as ours, asyncio.TaskGroup() as group:
        playing = []

        async def play(guest, game):
            with suppress(Refusal):  # Zen may miss the crowd's own deadlines.
                await play_out(guest, game)

        async def start(guest):
            return [(guest, await guest.play_zen("master", side="t3rminators")) for _ in range(games)]

        alone = await replies(ours, "127.0.0.2", seconds / 4)
        for started in await together(map(start, [await ours.player() for _ in range(guests)])):
            playing += [group.create_task(play(*each)) for each in started]
        waits = await together(replies(ours, source, seconds) for source in HONEST.values())
        async with Operator(ours.secrets.credentials["operator"], ours.address) as operator:
            [waiting] = [
                each.measures["zen_queue"] for each in await operator.status() if each.service == "bot"
            ]
        for task in playing:
            task.cancel()
    figures.show("Zen's reply with no crowd", alone, "s")
    figures.show("the crowd's turns that were waiting at the end", waiting)
    for name, samples in zip(HONEST, waits, strict=True):
        figures.show(f"Zen's reply to a player {name}", samples, "s")
        figures.show("  the slowest", max(samples), "s", at_most=3)
