"""A stack with nothing to do, and one move at a time on it."""

import asyncio
import random
import statistics
import time
from functools import partial

import asyncpg

from t3hex.client.rpc.transport import open_channel
from t3hex_cli.load.tabs import accepted
from t3hex_cli.load.tally import Tally
from tests.bench.figures import interleaved
from tests.bench.meters import cpu_of
from tests.bench.references import release
from tests.bench.references.floor import MOVE, floor
from tests.bench.references.servers import stores
from tests.bench.rigs import UNFINISHING, WEB, id_of, rig

PAUSE_SECONDS = 0.02
DIRECT, GATEWAY, PAGE = (
    "one move, straight to game",
    "one move, through the gateway",
    "one move, as the page plays",
)
OLD = ", in 1.0.0"


async def run(figures, trial):
    rounds, seconds, samples = (1, 1, 5) if trial else (3, 8, 40)
    async with rig() as ours:
        await asyncio.sleep(seconds / 2)
        uses = []
        for _ in range(rounds):
            with cpu_of(ours.processes) as used:
                await asyncio.sleep(seconds)
            uses.append({name: share / seconds for name, share in used.items()})
        figures.show("an idle stack", [sum(used.values()) / 1e4 for used in uses], "% core", at_most=3)
        figures.shares(uses)  # In microseconds a second.
        await _one_move(figures, ours, 3 * rounds, samples)


async def _one_move(figures, ours, rounds, samples):
    async def median_ms(action):
        taken = []
        for _ in range(samples):
            await asyncio.sleep(PAUSE_SECONDS)
            began = time.perf_counter()
            await action()
            taken.append((time.perf_counter() - began) * 1000)
        return statistics.median(taken)

    async def until_seen(stack, pair):
        """From the mover's call until the opponent's watch has the move."""
        game_id = await stack.start_game(pair)
        watches = [player.follow(game_id, from_event=1) for player in pair.players]
        views = [await anext(watch) for watch in watches]

        async def move():
            nonlocal views
            mover = views[1].my_turn
            moving = asyncio.create_task(pair.players[mover].move(views[mover], cells.pop()))
            views = await asyncio.gather(*map(anext, watches))
            await moving

        cells = random.sample(UNFINISHING, samples)
        taken = await median_ms(move)
        for watch in watches:
            await watch.aclose()
        return taken

    async def until_seen_in_a_tab(pair):
        game_id, inboxes = await ours.start_game(pair), [asyncio.Queue(), asyncio.Queue()]
        for tab, inbox in zip(pair.players, inboxes, strict=True):
            await tab.send({"watch": {"gameId": game_id}}, inbox.put_nowait)
        [game, _] = [(await inbox.get())["update"]["game"] for inbox in inboxes]
        movers = sorted(pair.players, key=lambda tab: id_of(tab) == game["topBottom"]["playerId"])
        cells = enumerate(random.sample(UNFINISHING, samples), 1)

        async def move():
            ply, cell = next(cells)
            await movers[ply % 2].send({"move": {"gameId": game_id, "ply": ply, "move": cell}}, accepted)
            for inbox in inboxes:
                await inbox.get()

        return await median_ms(move)

    async with (
        stores() as others,
        floor(others) as bare,
        open_channel(bare.address) as channel,
        rig(python_path=release.python_path()) as old,
    ):
        database = await asyncpg.connect(others.postgres.url)
        measures = {
            "a bare gRPC call": partial(median_ms, partial(channel.unary_unary("/Floor/Echo"), MOVE)),
            "a bare commit": partial(
                median_ms, partial(database.execute, "INSERT INTO floor (move) VALUES ($1)", MOVE)
            ),
            PAGE: partial(until_seen_in_a_tab, *await ours.pairs([(WEB, WEB)], Tally())),
        }
        for name, stack in (("", ours), (OLD, old)):
            direct, gateway = await stack.pairs([(stack.games[0],) * 2, (None, None)], Tally())
            measures[DIRECT + name] = partial(until_seen, stack, direct)
            measures[GATEWAY + name] = partial(until_seen, stack, gateway)
        results = await interleaved(rounds, measures)
        await database.close()
    for name, taken in results.items():
        figures.show(name, taken, "ms")
    # The page of 1.0.0 was slower than its gRPC, so that is the harder one to match.
    for name, before in ((DIRECT, DIRECT), (GATEWAY, GATEWAY), (PAGE, GATEWAY)):
        figures.ratio(f"{name}, against 1.0.0", results[name], results[before + OLD], at_most=1)
