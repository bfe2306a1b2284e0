"""5,000 live games for five minutes, each moving every 5 s, with a WebSocket for each player.

Each game comes of a challenge, and one that ends is replaced. Beside them, a game is abandoned every second, to see
how soon it is ended. CROWD_GAMES and CROWD_SECONDS in the environment change the size of the run.
"""

import asyncio
import gc
import math
import os
import random
import time
from datetime import datetime

from t3hex import Reason, Refusal
from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.load.tabs import accepted
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from tests.bench.meters import cpu_of, kibibytes
from tests.bench.rigs import WEB, cost_of, rig

PACE_SECONDS = 5
MOVE_SECONDS = 30
STARTING_AT_ONCE = 16


async def run(figures, trial):
    games, seconds = int(os.environ.get("CROWD_GAMES", 5_000)), int(os.environ.get("CROWD_SECONDS", 300))
    games, seconds, move_seconds = (40, 20, 12) if trial else (games, seconds, MOVE_SECONDS)
    allow_connections(2 * games + 1000)
    async with rig(move_seconds=move_seconds) as ours:
        tally, playing, lateness, memory = Tally(), [], [], []
        pids = [pid for name, pid in ours.processes if name != "PostgreSQL"]
        resting = sum(map(kibibytes, pids))
        [leavers] = await ours.pairs([(WEB, WEB)], Tally())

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
            await pair.play_on(await pair.next_game())

        async def resign_later(player, game_id):
            await asyncio.sleep(random.uniform(0, 55 * PACE_SECONDS))
            await player.send({"resign": {"gameId": game_id}}, lambda _: None)

        async def abandon():
            inbox = asyncio.Queue()
            await leavers.players[0].send(
                {"watch": {"gameId": await ours.start_game(leavers)}}, inbox.put_nowait
            )
            while "deadline" in (game := accepted(await inbox.get())["update"]["game"]):
                deadline = datetime.fromisoformat(game["deadline"]).timestamp()
            lateness.append((time.time() - deadline) * 1000)

        shares = [games // STARTING_AT_ONCE + (n < games % STARTING_AT_ONCE) for n in range(STARTING_AT_ONCE)]
        gc.disable()  # To collect among so many players would stop them for seconds.
        try:
            signed_in = await together(
                ours.pairs([(WEB, WEB)] * share, tally, PACE_SECONDS) for share in shares
            )
            for number, pair in enumerate(pair for pairs in signed_in for pair in pairs):
                playing.append(asyncio.create_task(play_on(pair)))
                await asyncio.sleep(0.04 * (number % 10 == 0))
            await asyncio.sleep(2 * PACE_SECONDS)
            tally.restart()
            own_seconds = time.process_time()
            with cpu_of(ours.processes) as used:
                end = time.monotonic() + seconds
                while (left := end - time.monotonic()) > 0:
                    memory.append(sum(map(kibibytes, pids)))
                    if left > move_seconds + 2:
                        playing.append(asyncio.create_task(abandon()))
                    await asyncio.sleep(random.uniform(0.5, 1.5))
            summary, own_seconds = tally.summary(), time.process_time() - own_seconds
            peaks = {
                name: kibibytes(pid, "VmHWM") / 1024 for name, pid in ours.processes if name != "PostgreSQL"
            }
            unended = sum(not task.done() for task in playing[games:])
        finally:
            for task in playing:
                task.cancel()
            ends = await asyncio.gather(*playing, return_exceptions=True)
            gc.enable()
        errors = [*(end for end in ends if isinstance(end, Exception)), *summary["errors"].items()]

        figures.show("moves a second", summary["moves_per_second"], at_least=0.95 * games / PACE_SECONDS)
        figures.show("p50, from when a move was due until the opponent saw it", summary["p50_ms"], "ms")
        figures.show("p99", summary["p99_ms"], "ms", at_most=50)
        figures.show("slowest", summary["slowest_ms"], "ms")
        figures.show("the players' own CPU", 100 * own_seconds / summary["seconds"], "% core")
        cost = cost_of(used, summary["moves"])
        figures.show("CPU for a move", cost.total, "µs")
        figures.shares([cost.cpu])
        figures.show(
            "memory for a game, in the services and Redis", (max(memory) - resting) / games, "KiB", at_most=60
        )
        print("    MiB at most: " + ", ".join(f"{name} {peak:,.0f}" for name, peak in peaks.items()))
        figures.show("a timeout, after its deadline", lateness or math.inf, "ms")
        latest = max(lateness, default=math.inf)
        figures.show(
            f"the latest of {len(lateness)} timeouts, as its watcher saw it", latest, "ms", at_most=500
        )
        figures.show("abandoned games that never ended", unended, at_most=0)
        figures.show(f"errors{f', such as {errors[:3]!r}' if errors else ''}", len(errors), at_most=0)
