"""New games past capacity: 2,000 pairs, by WebSocket, who all move at once and ask for game after game.

The servers get one core and the players another, so that the servers are the ones to fall behind. The answers are
timed by a few more players in a process of their own, since the crowd's own event loop runs late.
"""

import asyncio
import gc
import multiprocessing
import os
import statistics
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from t3hex import Refusal
from t3hex.client import Client
from t3hex.client.rpc.connection import Connection
from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.load.tabs import Tab
from t3hex_cli.load.tally import Tally
from t3hex_cli.load.web_pairs import WebPair
from t3hex_cli.tasks import together
from tests.bench.rigs import SIZE, WEB, rig

RAMP_SECONDS = 10


def pin(pid, cores):
    """Its threads and its children too."""
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):
            os.sched_setaffinity(int(thread.name), cores)
            for child in (thread / "children").read_text().split():
                pin(child, cores)


async def time_answers(address, web_url, wait, seconds):
    connection, answers = Connection(address, patience=60), defaultdict(list)
    pairs = [
        WebPair(Tab(connection, web_url), Tab(connection, web_url), Tally(), size=SIZE, pace=0)
        for _ in range(4)
    ]
    await together(tab.connect() for pair in pairs for tab in pair.players)
    await (client := Client(address)).me()
    await asyncio.sleep(wait)
    end = time.monotonic() + seconds

    async def ask(route, start):
        while (began := time.monotonic()) < end:
            try:
                answer = await start() and "begun"
            except Refusal as refusal:
                answer = refusal.reason
            answers[f"{route}, {answer}"].append(time.monotonic() - began)
            await asyncio.sleep(0.5)

    client.patience = 0
    by_grpc = ask("against Zen by gRPC", lambda: client.play_zen("calm", side="soldiers"))
    await together([by_grpc, *(ask("by challenge on the page", pair.challenge) for pair in pairs)])
    await client.close()
    await connection.close()
    return dict(answers)


def probe(*arguments):
    return asyncio.run(time_answers(*arguments))


async def run(figures, trial):
    games, ramp, seconds = (10, 0.1, 2) if trial else (2_000, RAMP_SECONDS, 20)
    allow_connections(2 * games + 100)
    cores = sorted(os.sched_getaffinity(0))
    async with rig() as ours:
        tally, [matchmaker] = Tally(), ours.replicas["matchmaker"]
        pairs = await ours.pairs([(WEB, WEB)] * games, tally)

        async def play_on(pair, pause):
            await asyncio.sleep(pause)
            while True:
                try:
                    await pair.play(await pair.challenge())
                except Refusal as refusal:
                    await asyncio.sleep(5 * (refusal.retry_seconds or 1))

        logged = len(matchmaker.log.read_text())
        for _, pid in ours.processes:
            pin(pid, cores[:1])
        pin(os.getpid(), cores[-1:])
        gc.disable()
        try:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other:
                probing = asyncio.wrap_future(other.submit(probe, ours.address, ours.web_url, ramp, seconds))
                playing = asyncio.create_task(
                    together(play_on(pair, ramp * n / games) for n, pair in enumerate(pairs))
                )
                await asyncio.sleep(ramp)
                tally.restart()
                answers, summary = await probing, tally.summary()
                playing.cancel()
                await asyncio.wait([playing])
        finally:
            gc.enable()
            pin(os.getpid(), cores)
        outages = [line for line in matchmaker.log.read_text()[logged:].splitlines() if "outage" in line]
    figures.show("moves a second", summary["moves_per_second"])
    figures.show("p99 of the games in play", summary["p99_ms"], "ms")
    for answer, taken in sorted(answers.items()):
        figures.show(f"new games {answer}", len(taken))
        figures.show("  the median answer", statistics.median(taken) * 1000, "ms")
        figures.show("  the slowest", max(taken) * 1000, "ms")
    figures.show(
        f"outages that matchmaker logged{f', such as {outages[0]}' if outages else ''}",
        len(outages),
        at_most=0,
    )
