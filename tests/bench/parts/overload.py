"""New games past capacity: 2,000 pairs, by WebSocket, who all move at once and ask for game after game."""

import asyncio
import gc
import statistics
import time
from contextlib import suppress

from t3hex import Reason, Refusal
from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from tests.bench.rigs import WEB, rig


async def run(figures, trial):
    games, seconds = (10, 2) if trial else (2_000, 30)
    allow_connections(2 * games + 100)
    async with rig() as ours:
        tally, answers = Tally(), {"begun": [], Reason.OVERLOADED: []}
        pairs = await ours.pairs([(WEB, WEB)] * games, tally)

        async def play_on(pair, pause):
            await asyncio.sleep(pause)
            while True:
                began = time.monotonic()
                try:
                    game_id = await pair.challenge()
                except Refusal as refusal:
                    answers.setdefault(refusal.reason, []).append(time.monotonic() - began)
                    await asyncio.sleep(5 * (refusal.retry_seconds or 1))
                else:
                    answers["begun"].append(time.monotonic() - began)
                    await pair.play(game_id)

        gc.disable()
        tally.restart()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await together(play_on(pair, 10 * number / games) for number, pair in enumerate(pairs))
        summary = tally.summary()
        gc.enable()
        outages = sum(replica.log.read_text().count("outage") for replica in ours.replicas["matchmaker"])
    figures.show("moves a second", summary["moves_per_second"])
    figures.show("p99 of the games in play", summary["p99_ms"], "ms")
    for answer, taken in answers.items():
        figures.show(f"new games {answer}", len(taken))
        if taken:
            figures.show("  the median answer", statistics.median(taken) * 1000, "ms")
            figures.show("  the slowest", max(taken) * 1000, "ms")
    figures.show("outages that matchmaker logged", outages, at_most=0)
