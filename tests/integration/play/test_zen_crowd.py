"""Zen's order of play while one address has a backlog, with an engine that moves only when the test lets it."""

import os
from pathlib import Path

from tests.support.calls import outcome_of
from tests.support.stacks import eventually, steady_platform
from tests.support.web import post

BACKLOG = 300  # More batches than other consumers read at once.


async def test_promise_10_an_honest_turn_is_read_and_played_ahead_of_a_crowds_backlog(
    servers, guests, tmp_path
):
    (permits := tmp_path / "permits").touch()
    env = {"PYTHONPATH": str(Path(__file__).parents[2] / "support" / "held_zen"), "ZEN_PERMITS": str(permits)}
    settings = {"replicas": 1, "web_proxy_hops": 1, "zen_seconds": 0.001}
    async with steady_platform(servers, env=env, **settings) as stack, stack.operator() as operator:
        *crowd, honest = await guests(stack, 7)

        async def start(player, address):
            wish = {"level": "ZEN_LEVEL_CALM", "side": "SIDE_LEFT_RIGHT"}
            token, forwarded = await player.access_token(), {"x-forwarded-for": address}

            async def attempt():
                answer = await outcome_of(post(stack, token, "Game.StartZenGame", wish, forwarded))
                return answer != "OVERLOADED" and answer

            return (await eventually(attempt))["game"]["gameId"]

        async def all_are_read():
            [bot] = [each for each in await operator.status() if each.service == "bot"]
            return bot.measures["zen_queue"] == BACKLOG + 1

        async def has_reply():
            return (await honest.game(game_id)).moves

        for number in range(BACKLOG):
            await start(crowd[number % len(crowd)], "192.0.2.1")
        game_id = await start(honest, "192.0.2.2")
        await eventually(all_are_read)
        os.truncate(permits, 4)
        await eventually(has_reply)
        os.truncate(permits, 1000)
