"""How fast `t3hex audit --all` and `t3hex verify` are, and how their memory grows."""

import asyncio
import multiprocessing
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

from t3hex.log.seals import PrivateKey
from t3hex_game.storage.shards import Shards
from t3hex_game.storage.store import Store
from t3hex_runtime.postgres.database import Database
from tests.bench.meters import kibibytes
from tests.support.commands import T3HEX, Shell
from tests.support.games import stored_rated_game
from tests.support.servers import servers
from tests.support.stacks import eventually, platform

TARGET_GAMES_A_SECOND = 2_000


def rated_games(seed, numbers):
    key = PrivateKey(seed)
    return [stored_rated_game(number, key) for number in numbers]


async def fill(stack, numbers):
    seed = bytes.fromhex(stack.replicas["game"][0].env["T3HEX_SEAL_KEYS"])
    database = await Database.open(stack.postgres_url, 1, "bench")
    batches = [numbers[start : start + 250] for start in range(0, len(numbers), 250)]
    with multiprocessing.get_context("spawn").Pool() as pool:
        for games in pool.imap(partial(rated_games, seed), batches):
            await Store(database, Shards()).append(games)
            await database.rows("DELETE FROM game.outbox")
    database.close()
    async with stack.operator() as operator:
        await operator.catch_up_ratings()
    await eventually(lambda: stack.sql("SELECT FROM game.ledger_queue HAVING count(*) = 0"))
    await stack.sql("VACUUM ANALYZE")
    await stack.sql("CHECKPOINT")


def busy_seconds():
    """Of the whole machine, so that PostgreSQL and the services count too."""
    user, nice, system, _idle, _wait, interrupts, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + interrupts + soft) / os.sysconf("SC_CLK_TCK")


def measured(stack, *arguments):
    """Wall seconds, the CPU seconds of the command and its workers, the machine's, and their largest process's MiB."""
    with tempfile.TemporaryDirectory() as home:
        env = Shell(
            Path(home), stack.address, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"]
        ).env
        began, busy, peak = time.monotonic(), busy_seconds(), 0
        process = subprocess.Popen(
            [T3HEX, *arguments], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(OSError, TypeError):  # A process has just ended.
                workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                peak = max(peak, *(kibibytes(pid, "VmHWM") for pid in (process.pid, *workers)))
            time.sleep(0.05)
        assert ended[1] == 0, "the command failed"
        return (
            time.monotonic() - began,
            ended[2].ru_utime + ended[2].ru_stime,
            busy_seconds() - busy,
            peak / 1024,
        )


async def run(figures, trial):
    counts, peaks = (100, 200) if trial else (10_000, 100_000), defaultdict(list)
    async with servers() as running, platform(running, replicas=1) as stack:
        for before, games in pairwise((0, *counts)):
            await fill(stack, range(before, games))
            for name, command in {
                "audit --all": ("audit", "--all"),
                "verify": ("verify", stack.web_url),
            }.items():
                wall, own, everyone, peak = await asyncio.to_thread(measured, stack, *command)
                target = TARGET_GAMES_A_SECOND if games == counts[-1] else None
                figures.show(
                    f"{name}, {games:,} games: a second of its own CPU", games / own, "games", at_least=target
                )
                figures.show("  counting the servers' CPU", games / everyone, "games")
                figures.show("  its time", wall, "s")
                figures.show("  cores that it keeps busy", own / wall)
                figures.show("  its largest process", peak, "MiB")
                peaks[name].append(peak)
    for name, (few, many) in peaks.items():
        figures.show(f"{name}: memory for ten times the games", many / few, "×", at_most=1.1)
