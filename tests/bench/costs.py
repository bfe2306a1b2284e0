"""What a move and a game cost each part of the platform: `python -m tests.bench.costs`. Linux only."""

import asyncio
import random
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from t3hex.client import Client
from tests.deploy.footprint import cpu_seconds, mebibytes
from tests.support.calls import play_out
from tests.support.servers import servers
from tests.support.stacks import platform

PLAYERS, GAMES = 40, 1000


def family(pid):
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def usage(stack):
    pids = {name: [replicas[0].pid] for name, replicas in stack.replicas.items()}
    pids |= {"postgres": family(stack.postgres.pid), "redis": [stack.redis.pid]}
    return {name: sum(map(cpu_seconds, each)) for name, each in pids.items()}


async def measured(stack, work):
    before = usage(stack)
    results = await asyncio.gather(*work)
    await asyncio.sleep(0.5)
    return results, {name: seconds - before[name] for name, seconds in usage(stack).items()}


async def main():
    async with AsyncExitStack() as held:
        running = await held.enter_async_context(servers())
        stack = await held.enter_async_context(
            platform(running, replicas=1, postgres_url=None, redis_url=None, move_seconds=600)
        )
        clients = [await held.enter_async_context(Client(stack.address)) for _ in range(PLAYERS)]
        game, resting = stack.replicas["game"][0].pid, mebibytes(stack.replicas["game"][0].pid, "VmRSS")

        async def seek_often(client):
            while len(seats) < 2 * GAMES:
                with suppress(TimeoutError):  # The last seeker may be left alone.
                    seats.append((client, await asyncio.wait_for(client.seek(size=8), 5)))

        seats = []
        _, pairing = await measured(stack, map(seek_often, clients))
        ends, moving = await measured(
            stack, (play_out(client, start, random.random()) for client, start in seats)
        )
        games, moves = len(ends) // 2, sum(len(end.moves) for end in ends) // 2
        print(
            f"{games} games at once, {moves} moves. CPU in microseconds:\n{'':12}for a move   to start a game"
        )
        for name in moving:
            print(f"{name:12}{moving[name] / moves * 1e6:10.0f}{pairing[name] / games * 1e6:18.0f}")
        [(stored,)] = await stack.sql("SELECT pg_total_relation_size('game.events')")
        print(f"{stored / moves:.0f} bytes stored for a move")
        print(f"{(mebibytes(game, 'VmHWM') - resting) * 1024 / games:.0f} KiB of memory for a game")


if __name__ == "__main__":
    asyncio.run(main())
