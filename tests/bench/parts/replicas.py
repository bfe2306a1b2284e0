"""Four `game` replicas against one, behind one gateway, with 200 games at a time on each stack."""

from tests.bench.figures import interleaved
from tests.bench.rigs import WEB, rig

ROUTES = {"by WebSocket": WEB, "by gRPC": None}


async def run(figures, trial):
    games, rounds = (4, 1) if trial else (200, 5)
    async with rig() as one, rig({"game": 4}) as four:
        measures = {
            f"{name}, {route}": await stack.mover([(seat, seat)] * games, 1)
            for route, seat in ROUTES.items()
            for name, stack in (("one replica", one), ("four", four))
        }
        results = await interleaved(rounds, measures)
    for name, costs in results.items():
        figures.show(f"{name}: CPU for a move", [cost.total for cost in costs], "µs")
        figures.shares([cost.cpu for cost in costs])
        figures.show("  moves a second", [cost.per_second for cost in costs])
    for route in ROUTES:
        alone, shared = (
            [cost.total for cost in results[f"{name}, {route}"]] for name in ("one replica", "four")
        )
        figures.ratio(f"four replicas against one, {route}", shared, alone, at_most=1.3)
