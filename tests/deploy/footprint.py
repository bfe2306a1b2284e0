"""What each service uses, at rest and in play: `python -m tests.deploy.footprint`. Linux only."""

import asyncio
import os
import random
import re
import tempfile
import time
from pathlib import Path

from t3hex.client import Client
from t3hex.rules import Zen
from t3hex_runtime.services import SERVICES
from tests.deploy.local_pods import LocalPods, compile_zen
from tests.deploy.manifests import overlay, render
from tests.deploy.secret_folders import write_secrets

PEOPLE, ZEN_PLAYERS, REGISTERING, SECONDS, THINKING_SECONDS = 400, 4, 8, 40, 0.5


async def play(address, number, until):
    """Returns how many moves it made."""
    moves = 0
    await asyncio.sleep(number * 0.01)
    async with Client(address) as client:
        if number < REGISTERING:
            await client.register(f"player{number}", "a long password")
        try:
            async with asyncio.timeout_at(until):
                while True:
                    zen = number < ZEN_PLAYERS
                    start = await (
                        client.play_zen(Zen.MASTER, size=8) if zen else client.seek(size=6, minutes=10)
                    )
                    async for game in client.follow(start):
                        if game.my_turn:
                            await asyncio.sleep(THINKING_SECONDS)
                            await client.move(game, random.choice(game.legal_moves))
                            moves += 1
        except TimeoutError:
            return moves


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def mebibytes(pid, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


async def main(folder):
    manifests = overlay("trial") + render(write_secrets(folder / "secrets"))
    async with LocalPods(manifests, folder, await compile_zen(folder / "zen")).running() as pods:
        pids = {name: pods.children[name].pid for name in SERVICES}
        before = {name: (mebibytes(pid, "VmRSS"), cpu_seconds(pid)) for name, pid in pids.items()}
        until = time.monotonic() + SECONDS
        players = (play(pods.address("gateway"), n, until) for n in range(PEOPLE + ZEN_PLAYERS))
        print(f"{sum(await asyncio.gather(*players)) / SECONDS:.0f} moves a second")
        for name, (resting, used) in sorted(before.items()):
            peak, cores = mebibytes(pids[name], "VmHWM"), (cpu_seconds(pids[name]) - used) / SECONDS
            print(f"{name}: {resting} MiB at rest, {peak} MiB at most, {cores:.2f} cores")
        print((await pods.run_job("audit")).stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="t3hex-footprint-") as temporary:
        asyncio.run(main(Path(temporary)))
