"""Other game servers: installed by name in the user's cache folder, and played by scripts that run beside them.

A script is given a port, a number of games and of moves for each. It warms the server up, prints a line, waits
for one, plays, and prints every move's latency in seconds as a JSON list.
"""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from asyncio.subprocess import PIPE
from pathlib import Path
from uuid import uuid4

import platformdirs

from t3hex_cli.launcher.ports import HOST, free_port
from tests.bench.meters import cpu_of
from tests.bench.rigs import cost_of

HERE = Path(__file__).parent
HEXGAME, BOARDGAME = "hexgame-server[all]==0.4.3", "boardgame.io@0.50.2"
FOLDER = platformdirs.user_cache_path("t3hex") / "peers"
PYTHON = FOLDER / "python" / "bin" / "python"
NODE = {"NODE_PATH": str(FOLDER / "node_modules"), "NODE_ENV": "production"}


def install():
    if not (done := FOLDER / f"{HEXGAME} {BOARDGAME}").exists():
        print(f"Installing {HEXGAME} and {BOARDGAME} into {FOLDER} ...", flush=True)
        for command in (
            [sys.executable, "-m", "venv", PYTHON.parents[1]],
            [PYTHON, "-m", "pip", "install", "--quiet", HEXGAME, "hiredis"],
            ["npm", "install", "--prefix", FOLDER, "--no-audit", "--no-fund", "--loglevel=error", BOARDGAME],
        ):
            subprocess.run(command, check=True)
        done.touch()


async def hexgame(stores, games, moves_each, *, durable=False):
    """With no log, no compression, uvloop, hiredis, and no spare slots, each of which it would write to Redis."""
    port, env = free_port(), {"MAX_SLOTS": str(games)}
    if durable:
        env |= {
            "HEX_STATE_BACKEND": "redis",
            "HEX_REDIS_URL": stores.redis.url,
            "HEX_REDIS_KEY_PREFIX": uuid4().hex,
            "HEX_REDIS_LOCK_TIMEOUT_SECONDS": "60",
            "HEX_DATABASE_URL": stores.postgres.url.replace("postgresql:", "postgresql+psycopg:"),
        }
    options = [
        "--log-level",
        "warning",
        "--loop",
        "uvloop",
        "--ws",
        "websockets-sansio",
        "--ws-per-message-deflate",
        "false",
    ]
    argv = [PYTHON, "-m", "uvicorn", "hexgame_server.main:app", "--host", HOST, "--port", port, *options]
    async with stores.server("hexgame-server", argv, port, env) as pid:
        processes = [("server", pid), *(stores.processes if durable else ())]
        return await _played([PYTHON, HERE / "hexgame_players.py", port, games, moves_each], processes)


async def boardgame(stores, games, moves_each):
    port = free_port()
    async with stores.server(
        "boardgame.io", ["node", HERE / "boardgame_server.cjs", port], port, NODE
    ) as pid:
        script = ["env", f"NODE_PATH={NODE['NODE_PATH']}", "node", HERE / "boardgame_players.cjs"]
        return await _played([*script, port, games, moves_each], [("server", pid)])


async def _played(argv, processes):
    players = await asyncio.create_subprocess_exec(*map(str, argv), stdin=PIPE, stdout=PIPE, limit=2**24)
    try:
        async with asyncio.timeout(300):
            await players.stdout.readline()
            with cpu_of(processes) as used:
                began = time.monotonic()
                players.stdin.write(b"\n")
                latencies = json.loads(await players.stdout.readline())
                seconds = time.monotonic() - began
    finally:
        if players.returncode is None:
            players.kill()
        await players.wait()
    cuts = statistics.quantiles(latencies, n=100)
    return cost_of(used, len(latencies), len(latencies) / seconds, cuts[49] * 1000, cuts[98] * 1000)
