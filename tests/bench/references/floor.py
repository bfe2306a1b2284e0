"""Runs the floor's server, and plays through it."""

import asyncio
import os
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from t3hex.client.rpc.transport import open_channel
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from tests.bench.meters import cpu_of
from tests.bench.rigs import cost_of

MOVE = os.urandom(80)  # About the size of a stored move and its hash.


class Floor:
    def __init__(self, address, processes):
        self.address, self._processes = address, processes

    async def moves(self, games, moves_each):
        tally = Tally()

        async def seat(game):
            call = (await held.enter_async_context(open_channel(self.address))).stream_stream("/Floor/Play")()
            await call.write(game)
            await call.read()
            return call

        async def take_turns(game, side, call):
            for ply in range(moves_each):
                if ply % 2 == side:
                    tally.sent((game, ply), time.monotonic())
                    await call.write(MOVE)
                await call.read()
                if ply % 2 != side:
                    tally.seen((game, ply))

        async with AsyncExitStack() as held:
            names = [os.urandom(8) for _ in range(games)]
            seats = [(game, side, await seat(game)) for game in names for side in (0, 1)]
            with cpu_of(self._processes) as used:
                tally.restart()
                await together(take_turns(*each) for each in seats)
                summary = tally.summary()
                await asyncio.sleep(0.05)
        return cost_of(used, *(summary[name] for name in ("moves", "moves_per_second", "p50_ms", "p99_ms")))


@asynccontextmanager
async def floor(stores):
    address = f"{HOST}:{(port := free_port())}"
    argv = [
        sys.executable,
        Path(__file__).with_name("floor_server.py"),
        address,
        stores.postgres.url,
        stores.redis.url,
    ]
    async with stores.server("floor", argv, port) as pid:
        yield Floor(address, [("server", pid), *stores.processes])
