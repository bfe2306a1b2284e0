"""Honest players' latency, by WebSocket, while one client floods the server and ignores every refusal.

The flooder runs at the lowest priority, since a real one would not use the server's own cores.
"""

import asyncio
import json
import multiprocessing
import os
from contextlib import suppress
from functools import partial

import grpc

from t3hex.client import Client
from t3hex.client.rpc.transport import bearer, open_channel
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from tests.bench.figures import interleaved
from tests.bench.rigs import WEB, rig
from tests.support.sockets import socket_to

CALLS_AT_ONCE = 128
NONE = "nothing"
FLOODS = ["plain calls", "lists of games", "commands on a gRPC stream", "commands on a WebSocket"]


async def flood(address, web_url, kind, begun):
    async with Client(address) as client, open_channel(address) as channel:
        games, token = GameServiceStub(channel), await client.access_token()
        game_id = (await client.play_zen("calm", side="soldiers")).game_id
        move = pb.MakeMoveRequest(game_id=game_id, ply=1, move="zz")
        for _ in range(20):
            await client.resign(await client.play_zen("calm"))

        async def calls(method, request):
            while True:
                with suppress(grpc.aio.AioRpcError):
                    await method(request, metadata=bearer(token))

        async def commands():
            async def endless():
                while True:
                    yield pb.PlayRequest(move=move)

            async for _ in games.Play(endless(), metadata=bearer(token)):
                pass

        async def frames():
            async def write():
                text = json.dumps({"tag": 1, "move": {"gameId": game_id, "ply": 1, "move": "zz"}})
                while True:
                    await socket.connection.send(text)
                    await asyncio.sleep(0)

            async def read():
                async for _ in socket.connection:
                    pass

            async with socket_to(web_url, token) as socket:
                await together([write(), read()])

        work = [
            [partial(calls, games.MakeMove, move)] * CALLS_AT_ONCE,
            [partial(calls, games.ListGames, pb.ListGamesRequest(page_size=200))] * CALLS_AT_ONCE,
            [commands],
            [frames],
        ][FLOODS.index(kind)]
        begun.set()
        await asyncio.wait_for(together(each() for each in work), 60)


def run_flood(*arguments):
    os.nice(19)
    asyncio.run(flood(*arguments))


async def run(figures, trial):
    seconds, rounds = (1, 1) if trial else (6, 3)
    async with rig(calls_per_second="") as ours:
        tally, processes = Tally(), multiprocessing.get_context("spawn")
        pairs = await ours.pairs([(WEB, WEB)] * 20, tally, pace=0.2)

        async def play_on(pair):
            while True:
                await pair.play(await ours.start_game(pair))

        async def measure(kind):
            begun = processes.Event()
            flooder = processes.Process(target=run_flood, args=(ours.address, ours.web_url, kind, begun))
            if kind != NONE:
                flooder.start()
                assert await asyncio.to_thread(begun.wait, 60)
            tally.restart()
            await asyncio.sleep(seconds)
            summary = tally.summary()
            if kind != NONE:
                assert flooder.is_alive()
                flooder.kill()
                flooder.join()
            await asyncio.sleep(1)
            return summary

        playing = asyncio.create_task(together(map(play_on, pairs)))
        results = await interleaved(rounds, {kind: partial(measure, kind) for kind in (NONE, *FLOODS)})
        playing.cancel()
        with suppress(asyncio.CancelledError):
            await playing
    p99 = {kind: [summary["p99_ms"] for summary in summaries] for kind, summaries in results.items()}
    for kind, summaries in results.items():
        figures.show(f"a flood of {kind}: p50", [summary["p50_ms"] for summary in summaries], "ms")
        figures.show("  p99", p99[kind], "ms")
    for kind in FLOODS:
        figures.ratio(f"p99 in a flood of {kind}, against none", p99[kind], p99[NONE], at_most=3)
