"""How fast `t3hex audit --all` is, and how it grows: `python -m tests.bench.audit_speed [GAMES...]`."""

import asyncio
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from t3hex.ids import derive_id
from t3hex.log.commands import Resign
from t3hex.log.entries import NO_HASH
from t3hex.log.game_log import Step
from t3hex.log.seals import PrivateKey
from t3hex_game.storage.store import Append, Store
from t3hex_runtime.postgres.database import Database
from tests.support.commands import T3HEX, Shell
from tests.support.games import FIRST, LocalGame
from tests.support.servers import servers
from tests.support.stacks import platform

MOVES = 30
TARGET_GAMES_A_SECOND = 2_000


def rated_game(number, key):
    """Exactly 30 moves on 8 × 8, between two of a number of players that grows with the games."""
    rng = random.Random(number)
    players = tuple(derive_id(str(player)) for player in rng.sample(range(2 + number // 10), 2))
    while True:
        table = LocalGame(
            game_id=derive_id("game", str(number)),
            key=key,
            now=1_700_000_000_000,
            size=8,
            players=players,
            rated=True,
        )
        for cell in rng.sample(table.state.position.board.cells, MOVES):
            if table.state.outcome is None:
                table.move(cell, after=rng.randrange(5000))
        if table.state.outcome is None:
            table.do(Resign(FIRST))
            return Append(Step(table.log.game_id, 1, tuple(table.log.entries), table.state), NO_HASH)


def rated_games(seed, numbers):
    key = PrivateKey(seed)
    return [rated_game(number, key) for number in numbers]


async def fill(stack, numbers):
    seed = bytes.fromhex(stack.replicas["game"][0].env["T3HEX_SEAL_KEYS"])
    database = await Database.open(stack.postgres_url, 1, "bench")
    batches = [numbers[start : start + 250] for start in range(0, len(numbers), 250)]
    with multiprocessing.get_context("spawn").Pool() as pool:
        for games in pool.imap(partial(rated_games, seed), batches):
            await Store(database).append(games)
            await database.rows("DELETE FROM game.outbox")
    database.close()
    async with stack.operator() as operator:
        await operator.catch_up_ratings()
    await stack.sql("VACUUM ANALYZE")
    await stack.sql("CHECKPOINT")


def busy_seconds():
    """Of the whole machine, so that PostgreSQL and the services count too."""
    user, nice, system, _idle, _wait, interrupts, soft = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + interrupts + soft) / os.sysconf("SC_CLK_TCK")


def audit(stack):
    """Wall seconds, the command's CPU seconds, the machine's, and the command's peak MiB."""
    with tempfile.TemporaryDirectory() as home:
        env = Shell(
            Path(home), stack.address, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"]
        ).env
        began, busy = time.monotonic(), busy_seconds()
        process = subprocess.Popen(
            [T3HEX, "audit", "--all"], env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        peak = 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = int(status.partition("VmHWM:")[2].split()[0]) if "VmHWM" in status else peak
            time.sleep(0.05)
        assert ended[1] == 0, "the audit failed"
        return (
            time.monotonic() - began,
            ended[2].ru_utime + ended[2].ru_stime,
            busy_seconds() - busy,
            peak / 1024,
        )


async def main(counts):
    print("games    wall s   games/s per core: the command, with the servers   peak MiB")
    async with servers() as running, platform(running, replicas=1) as stack:
        for before, games in zip([0, *counts], counts, strict=False):
            await fill(stack, range(before, games))
            runs = [await asyncio.to_thread(audit, stack) for _ in range(3 if games <= 10_000 else 1)]
            wall, own, everyone, peak = (statistics.median(column) for column in zip(*runs, strict=True))
            print(
                f"{games:<8} {wall:6.1f} {games / own:31.0f} {games / everyone:17.0f} {peak:10.0f}",
                flush=True,
            )
    return games / own >= TARGET_GAMES_A_SECOND


if __name__ == "__main__":
    sys.exit(not asyncio.run(main([int(count) for count in sys.argv[1:]] or [10_000, 100_000])))
