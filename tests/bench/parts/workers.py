"""A move on one, two and four Citus workers, with 200 games at a time. It needs Citus on the PATH."""

import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from tests.bench.figures import interleaved
from tests.bench.rigs import WEB, rig
from tests.support.citus import citus_nodes, distribute, until_every_replica_has_its_lanes

_SHARDS = 32
_NAMES = {1: "one worker", 2: "two workers", 4: "four workers"}


async def run(figures, trial):
    games, rounds = (4, 1) if trial else (200, 5)
    async with AsyncExitStack() as held:
        stacks = {"plain PostgreSQL": await held.enter_async_context(rig())}
        for count, name in _NAMES.items():
            folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="t3hex-bench-")))
            nodes = await citus_nodes(held, folder, 1 + count)
            stacks[name] = await held.enter_async_context(rig(citus=nodes))
            await distribute(nodes[0].url, nodes[1:], _SHARDS)
            await until_every_replica_has_its_lanes(stacks[name])
        measures = {name: await stack.mover([(WEB, WEB)] * games, 1) for name, stack in stacks.items()}
        await interleaved(1, measures)  # Each connection plans its queries once for each shard.
        results = await interleaved(rounds, measures)
    totals = {name: [cost.total for cost in costs] for name, costs in results.items()}
    for name, costs in results.items():
        figures.show(f"{name}: CPU for a move", totals[name], "µs")
        figures.shares([cost.cpu for cost in costs])
    plain, one, *more = totals
    figures.ratio("one worker against plain PostgreSQL", totals[one], totals[plain])
    for name in more:
        figures.ratio(f"{name} against one", totals[name], totals[one], at_most=1.3)
