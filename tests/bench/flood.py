"""Players' move latency while another client floods the server: `python -m tests.bench.flood`."""

import asyncio
import multiprocessing
import statistics
import sys
import time
from contextlib import suppress

import grpc

from t3hex.client import Client
from t3hex.client.rpc.transport import bearer, open_channel
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.game_pb2_grpc import GameServiceStub
from tests.support.calls import challenged
from tests.support.games import SOLDIERS_WIN
from tests.support.servers import servers
from tests.support.stacks import platform

SECONDS = 6
CALLS_AT_ONCE = 128
ROUNDS = 2


async def flood(address, kind):
    """As fast as the server lets it, paying no heed to refusals."""
    async with Client(address) as client, open_channel(address) as channel:
        games, metadata = GameServiceStub(channel), bearer(await client.access_token())
        move = pb.MakeMoveRequest(
            game_id=(await client.play_zen("calm", side="soldiers")).game_id, ply=1, move="zz"
        )

        page = pb.ListGamesRequest(page_size=200)
        for _ in range(20 * (kind == "lists")):
            await client.resign(await client.play_zen("calm"))

        async def calls():
            while True:
                with suppress(grpc.aio.AioRpcError):
                    await (
                        games.MakeMove(move, metadata=metadata)
                        if kind == "calls"
                        else games.ListGames(page, metadata=metadata)
                    )

        async def commands():
            async def endless():
                while True:
                    yield pb.PlayRequest(move=move)

            async for _ in games.Play(endless(), metadata=metadata):
                pass

        work = [calls() for _ in range(CALLS_AT_ONCE)] if kind != "stream" else [commands()]
        await asyncio.wait(map(asyncio.create_task, work), timeout=SECONDS + 6)


def run_flood(address, kind):
    asyncio.run(flood(address, kind))


async def latencies(one, other):
    taken, end = [], time.monotonic() + SECONDS
    while time.monotonic() < end:
        match = await challenged(one, other)
        for move in SOLDIERS_WIN:
            await asyncio.sleep(0.017)
            began = time.perf_counter()
            await match.play(move)
            taken.append((time.perf_counter() - began) * 1000)
    return taken


async def main():
    taken = {"none": [], "calls": [], "lists": [], "stream": []}
    async with (
        servers() as running,
        platform(running, replicas=1, calls_per_second=None) as stack,
        Client(stack.address) as one,
        Client(stack.address) as other,
    ):
        for kind in [*taken] * ROUNDS:
            flooder = multiprocessing.get_context("spawn").Process(
                target=run_flood, args=(stack.address, kind)
            )
            if kind != "none":
                flooder.start()
                await asyncio.sleep(4)
            taken[kind] += await latencies(one, other)
            if kind != "none":
                flooder.kill()
                flooder.join()
    figures = {
        kind: (statistics.median(ms), statistics.mean(ms), statistics.quantiles(ms, n=100)[-1])
        for kind, ms in taken.items()
    }
    for kind, (median, mean, p99) in figures.items():
        print(f"flood of {kind:<7} median {median:5.1f} ms   mean {mean:5.1f} ms   p99 {p99:5.1f} ms")
    return all(
        flooded <= 2 * calm
        for row in figures.values()
        for flooded, calm in zip(row, figures["none"], strict=True)
    )


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
