"""A delivery to one of 100 watchers of a game and to one of 1,000, each with a gRPC connection to the gateway."""

import asyncio
import random
from functools import partial

from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from tests.bench.figures import interleaved
from tests.bench.rigs import UNFINISHING, cost_of, rig


async def run(figures, trial):
    few, rounds = (2, 1) if trial else (100, 3)
    allow_connections(10 * few)
    async with rig() as ours:
        [pair] = await ours.pairs([(None, None)], Tally())
        watchers = [await ours.player() for _ in range(10 * few)]

        async def deliveries(count, moves):
            """Each move waits for the last to reach everyone, so that no message carries two."""
            game_id = await ours.start_game(pair)
            watches = [watcher.follow(game_id) for watcher in watchers[:count]]
            [game, *_] = await together(map(anext, watches))
            first = game.seats[0].player_id != pair.players[0]._identity.player_id
            await asyncio.sleep(0.1)
            async with ours.metered() as used:
                for ply, cell in enumerate(random.sample(UNFINISHING, moves), first):
                    game = await pair.players[ply % 2].move(game, cell)
                    await together(map(anext, watches))
            await together(watch.aclose() for watch in watches)
            return cost_of(used, count * moves)

        measures = {few: partial(deliveries, few, 48), 10 * few: partial(deliveries, 10 * few, 16)}
        results = await interleaved(rounds, measures)
    small, large = totals = [[cost.total for cost in costs] for costs in results.values()]
    for count, samples in zip(results, totals, strict=True):
        figures.show(f"a delivery among {count:,} watchers: CPU", samples, "µs")
        figures.show("  a move, in game", [cost.cpu["game"] * count for cost in results[count]], "µs")
    figures.ratio("ten times the watchers of one game", large, small, at_most=1.5)
