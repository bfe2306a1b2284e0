"""How soon after its deadline a game ends, with no client connected: `python -m tests.bench.timeouts`."""

import asyncio
import sys

from t3hex.client import Client
from tests.support.servers import servers
from tests.support.stacks import eventually, platform

GAMES = 500
TARGET_MS = 500


async def main():
    async with servers() as running, platform(running, move_seconds=10, zen_games_per_player=GAMES) as stack:
        async with Client(stack.address) as client:
            games = [await client.play_zen("calm", side="soldiers") for _ in range(GAMES)]
        await asyncio.sleep(10)
        await eventually(lambda: stack.sql("SELECT 1 FROM game.games HAVING count(end_ms) = $1", GAMES))
        ends = dict(await stack.sql("SELECT game_id, end_ms FROM game.games"))
    late = sorted(ends[game.game_id] - game.message.deadline.ToMilliseconds() for game in games)
    print(
        f"{GAMES} games ended late by: least {late[0]} ms, median {late[GAMES // 2]} ms, most {late[-1]} ms"
    )
    return late[-1] <= TARGET_MS


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
