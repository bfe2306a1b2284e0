"""5,000 live games for ten minutes, each moving every 5 s, with a connection straight to `game` for each player.

A game that ends is replaced. Beside them, a game is abandoned every second, to see how soon it is ended.
"""

import asyncio
import gc
import math
import random
import time

from t3hex import Reason, Refusal
from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.load.tally import STALLED, Tally
from t3hex_cli.tasks import together
from tests.bench.meters import cpu_of, kibibytes
from tests.bench.rigs import cost_of, rig

PACE_SECONDS = 5
MOVE_SECONDS = 60
STARTING_AT_ONCE = 16


async def run(figures, trial):
    games, seconds, move_seconds = (40, 20, 12) if trial else (5_000, 600, MOVE_SECONDS)
    allow_connections(2 * games + 1000)
    async with rig(move_seconds=move_seconds) as ours:
        tally, seat, playing, lateness, memory = Tally(), (ours.games[0],) * 2, [], [], []
        pids = [pid for name, pid in ours.processes if name != "PostgreSQL"]
        resting = sum(map(kibibytes, pids))
        [leavers] = await ours.pairs([seat], Tally())

        async def play_on(pair):
            game_id = await ours.start_game(pair)
            # Each first game is cut short, or they would all end together.
            resigning = asyncio.create_task(resign_later(pair.players[0], game_id))
            try:
                await pair.play(game_id)
            except Refusal as refusal:
                assert refusal.reason == Reason.GAME_OVER, refusal
            finally:
                resigning.cancel()
            while True:
                await pair.play(await ours.start_game(pair))

        async def resign_later(player, game_id):
            await asyncio.sleep(random.uniform(0, 50 * PACE_SECONDS))
            await player.resign(game_id)

        async def abandon():
            async for game in leavers.players[0].follow(await ours.start_game(leavers)):
                if not game.over:
                    deadline = game.message.deadline.ToMilliseconds()
            lateness.append(time.time() * 1000 - deadline)

        shares = [games // STARTING_AT_ONCE + (n < games % STARTING_AT_ONCE) for n in range(STARTING_AT_ONCE)]
        signed_in = await together(ours.pairs([seat] * share, tally, PACE_SECONDS) for share in shares)
        gc.disable()  # To collect among so many players would stop them for seconds.
        try:
            for number, pair in enumerate(pair for pairs in signed_in for pair in pairs):
                playing.append(asyncio.create_task(play_on(pair)))
                await asyncio.sleep(0.08 * (number % 10 == 0))
            await asyncio.sleep(4 * PACE_SECONDS)
            tally.restart()
            with cpu_of(ours.processes) as used:
                end = time.monotonic() + seconds
                while (left := end - time.monotonic()) > 0:
                    memory.append(sum(map(kibibytes, pids)))
                    if left > move_seconds + 2:
                        playing.append(asyncio.create_task(abandon()))
                    await asyncio.sleep(random.uniform(0.5, 1.5))
            summary = tally.summary()
            peaks = {
                name: kibibytes(pid, "VmHWM") / 1024 for name, pid in ours.processes if name != "PostgreSQL"
            }
            unended = sum(not task.done() for task in playing[games:])
        finally:
            for task in playing:
                task.cancel()
            ends = await asyncio.gather(*playing, return_exceptions=True)
            gc.enable()
        errors = [end for end in ends if isinstance(end, Exception)]

        figures.show("moves a second", summary["moves_per_second"], at_least=0.95 * games / PACE_SECONDS)
        figures.show("moves that stalled", summary["errors"].get(STALLED, 0), at_most=0)
        figures.show("p50, from when a move was due until the opponent saw it", summary["p50_ms"], "ms")
        figures.show("p99", summary["p99_ms"], "ms", at_most=100)
        figures.show("slowest", summary["slowest_ms"], "ms")
        cost = cost_of(used, summary["moves"])
        figures.show("CPU for a move", cost.total, "µs")
        figures.shares([cost.cpu])
        figures.show(
            "memory for a game, in the services and Redis",
            (max(memory) - resting) / games,
            "KiB",
            at_most=200,
        )
        print("    MiB at most: " + ", ".join(f"{name} {peak:,.0f}" for name, peak in peaks.items()))
        # A game lasts under half of the run, so by then memory holds games of every age.
        fifth = len(memory) // 5
        growth = (max(memory[-fifth:]) - resting) / (max(memory[: 3 * fifth]) - resting)
        figures.show(
            "the games' memory in the last fifth, against the first three", growth, "×", at_most=1.05
        )
        figures.show("a timeout, after its deadline", lateness or math.inf, "ms")
        figures.show(
            f"the latest of {len(lateness)} timeouts, as its watcher saw it",
            max(lateness, default=math.inf),
            "ms",
            at_most=500,
        )
        figures.show("abandoned games that never ended", unended, at_most=0)
        figures.show(
            f"games stopped by an error{f', such as {errors[0]!r}' if errors else ''}", len(errors), at_most=0
        )
