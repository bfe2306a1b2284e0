"""A pairing among 100 seeks or standing challenges and among 1,000, and a whole game from seek to rating."""

import asyncio
import random
from functools import partial

from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.tasks import together
from tests.bench.figures import interleaved
from tests.bench.rigs import SIZE, cost_of, rig


async def run(figures, trial):
    few, rounds = (10, 1) if trial else (100, 3)
    allow_connections(11 * few)
    async with rig() as ours:
        players = [await ours.player() for _ in range(11 * few)]
        await _whole_games(figures, ours, players[:few], rounds)

        async def pairings(count, times):
            async with ours.metered() as used:
                for _ in range(times):
                    await together(player.seek(variant="dice") for player in players[:count])
            return cost_of(used, count * times // 2)

        async def beside_challenges(count):
            codes = asyncio.Queue()
            hosts = players[-count:]
            standing = [asyncio.create_task(host.challenge(codes.put_nowait)) for host in hosts]
            for _ in hosts:
                await codes.get()
            cost = await pairings(few // 5, 25)
            for task in standing:
                task.cancel()
            await asyncio.wait(standing)
            await asyncio.sleep(1)
            return cost

        kinds = {
            "seeks": {few: partial(pairings, few, 3), 10 * few: partial(pairings, 10 * few, 1)},
            "standing challenges": {count: partial(beside_challenges, count) for count in (few, 10 * few)},
        }
        for kind, measures in kinds.items():
            results = await interleaved(rounds, measures)
            for count, costs in results.items():
                figures.show(f"a pairing among {count:,} {kind}: CPU", [cost.total for cost in costs], "µs")
                figures.shares([cost.cpu for cost in costs])
            small, large = ([cost.total for cost in costs] for costs in results.values())
            figures.ratio(f"ten times the {kind}", large, small, at_most=1.5)


async def _whole_games(figures, ours, players, rounds):
    async def play(player):
        async for game in player.follow(await player.seek(size=SIZE), from_event=1):
            if game.my_turn:
                await player.move(game, random.choice(game.message.legal_moves))
        await asyncio.sleep(0.2)
        await player.rating_change(game)
        return len(game.moves)

    costs, lengths = [], []
    for _ in range(2 * rounds):
        async with ours.metered() as used:
            lengths += await together(map(play, players))
        costs.append(cost_of(used, len(players) // 2))
    figures.show(
        "a rated game through the gateway, seek to rating: CPU", [cost.total / 1000 for cost in costs], "ms"
    )
    figures.shares([cost.cpu for cost in costs])
    figures.show("  its moves", sum(lengths) / len(lengths))
