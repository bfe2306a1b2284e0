"""What the ledger costs `game`, and how soon a checkpoint covers a game.

The games are played while their queue is kept from the ledger, and then queued again at the same pace with no play.
"""

import asyncio
import time

from t3hex.ledger.notes import TreeHead
from tests.bench.meters import cpu_of
from tests.bench.rigs import WEB, rig
from tests.support.sql import execute

_DIVERT = (
    "CREATE TABLE held (game_id text, time timestamptz DEFAULT clock_timestamp())",
    "CREATE RULE divert AS ON INSERT TO game.ledger_queue DO INSTEAD INSERT INTO held VALUES (NEW.game_id)",
)
_FEED = """
WITH due AS (DELETE FROM held WHERE time <= (SELECT min(time) FROM held) + interval '0.25 s' RETURNING game_id)
INSERT INTO game.ledger_queue (game_id) TABLE due RETURNING 1
"""


async def run(figures, trial):
    games, rounds = (3, 1) if trial else (50, 8)
    async with rig() as ours:
        game = [each for each in ours.processes if each[0] == "game"]
        play = await ours.mover([(WEB, WEB)] * games, 2)
        await execute(ours.postgres.url, *_DIVERT)
        with cpu_of(game) as playing:
            for _ in range(rounds):
                await play()
        await ours.sql("DROP RULE divert ON game.ledger_queue")
        began = time.monotonic()
        with cpu_of(game) as entering:
            while await ours.sql(_FEED):  # noqa: ASYNC110
                await asyncio.sleep(0.25)
            await asyncio.sleep(2)
        seconds = time.monotonic() - began
        with cpu_of(game) as idle:
            await asyncio.sleep(seconds)
        share = 100 * (entering.total() - idle.total()) / playing.total()
        figures.show("the ledger's share of game's CPU, beyond its idle polling", share, "%", at_most=3)

        player, waits = await ours.player(), []

        async def size():
            return TreeHead.read((await player.ledger_file("checkpoint")).decode(), None).size

        for _ in range(rounds):
            before = await size()
            await player.play_zen("calm", side="soldiers")
            began = time.monotonic()
            while await size() == before:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            waits.append(time.monotonic() - began)
        figures.show("the longest wait for a checkpoint that covers a game", max(waits), "s", at_most=5)
