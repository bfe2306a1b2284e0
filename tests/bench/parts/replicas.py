"""Four `game` replicas against one, with 200 games at a time on each stack."""

from itertools import cycle, islice, product

from tests.bench.figures import interleaved
from tests.bench.rigs import rig


async def run(figures, trial):
    games, rounds = (4, 1) if trial else (200, 3)
    async with rig() as one, rig(game_replicas=4) as four:
        together = [(address, address) for address in four.games]
        measures = {
            "one replica": await one.mover([(one.games[0],) * 2] * games, 1),
            "four, three of them with no game": await four.mover([together[0]] * games, 1),
            "four, each game on one of them": await four.mover(islice(cycle(together), games), 1),
            "four, each player on any of them": await four.mover(
                islice(cycle(product(four.games, repeat=2)), games), 1
            ),
        }
        results = await interleaved(rounds, measures)
    for name, costs in results.items():
        figures.show(f"{name}: CPU for a move", [cost.total for cost in costs], "µs")
        figures.shares([cost.cpu for cost in costs])
        figures.show("  moves a second", [cost.per_second for cost in costs])
    alone, *others = ([cost.total for cost in costs] for costs in results.values())
    for name, totals in zip(list(results)[1:], others, strict=True):
        figures.ratio(f"{name}, against one", totals, alone, at_most=1.3)
