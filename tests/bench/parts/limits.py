"""The work that replicas share out, at its usual size and at ten times the load, replicas and Redis partitions."""

import asyncio
import time
from contextlib import aclosing
from functools import partial

from t3hex_cli.commands.operators.load import allow_connections
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together
from t3hex_clock.store import DEADLINES
from t3hex_runtime.messaging.bus import Bus
from tests.bench.figures import interleaved
from tests.bench.meters import cpu_of
from tests.bench.rigs import WEB, cost_of, rig
from tests.support.stacks import eventually

_WRITES = "SELECT n_tup_upd FROM pg_stat_user_tables WHERE relid = 'game.pulse'::regclass"
_ALL_SETTLED = "SELECT FROM matchmaker.seats WHERE end_time IS NULL HAVING count(*) = 0"


async def run(figures, trial):
    usual, rounds = (4, 1) if trial else (100, 3)
    allow_connections(25 * usual)
    for service, prepare in (
        ("rating", _counting),
        ("matchmaker", _pairing),
        ("game", _heartbeats),
        ("clock", _catching_up),
    ):
        async with rig() as small, rig({service: 10}, redis_partitions=10, postgres_connections=4) as large:
            measures = {"usual": await prepare(small, usual), "tenfold": await prepare(large, 10 * usual)}
            results = await interleaved(rounds, measures)
        for name in results["usual"][0]:
            title, unit = name
            both = {size: [each[name] for each in samples] for size, samples in results.items()}
            for size, samples in both.items():
                figures.show(f"{title}, {size}", samples, unit)
            figures.ratio("  tenfold against usual", both["tenfold"], both["usual"])


async def _counting(stack, games):
    """Rated games that all end at once."""
    pairs = await stack.pairs([(None, None)] * games, Tally())
    replicas = [(replica.address, replica.pid) for replica in stack.replicas["rating"]]
    counted = 0

    async def begin(pair):
        game_id = await stack.start_game(pair, rated=True)
        first, second = pair.players if (await pair.players[0].game(game_id)).my_turn else pair.players[::-1]
        return second, await second.move(await first.move(await first.game(game_id), "a1"), "b2")

    async def measure():
        nonlocal counted
        begun, counted = await _in_hundreds(begin, pairs), counted + 2 * games
        with cpu_of(stack.processes) as used, cpu_of(replicas) as by_replica:
            await _in_hundreds(lambda each: each[0].resign(each[1]), begun)
            await eventually(lambda: stack.sql("SELECT FROM rating.changes HAVING count(*) = $1", counted))
        return {
            ("ending and counting a rated game: CPU", "µs"): used.total() / games,
            ("the busiest `rating` replica's CPU", "ms"): max(by_replica.values()) / 1000,
        }

    return measure


async def _pairing(stack, seeks):
    players = [await stack.player() for _ in range(seeks)]

    async def measure():
        async with stack.metered() as used:
            games = await together(player.seek(variant="dice") for player in players)
        # Or the matchmaker would keep looking in on them.
        await _in_hundreds(
            lambda each: each[0].resign(each[1]),
            [*{g.game_id: (p, g) for p, g in zip(players, games, strict=True)}.values()],
        )
        await eventually(lambda: stack.sql(_ALL_SETTLED))
        return {("a pairing: CPU", "µs"): cost_of(used, seeks // 2).total}

    return measure


async def _heartbeats(stack, _, seconds=10):
    async def measure():
        [(before,)] = await stack.sql(_WRITES)
        with cpu_of(stack.processes) as used:
            await asyncio.sleep(seconds)
        [(after,)] = await stack.sql(_WRITES)
        return {
            ("writes to the shared heartbeat row", "/s"): (after - before) / seconds,
            ("PostgreSQL's CPU for an idle `game` replica", "µs/s"): used["PostgreSQL"]
            / seconds
            / len(stack.games),
        }

    return measure


async def _catching_up(stack, size):
    """One partition loses its keys."""
    games = 10 * size
    [pair] = await stack.pairs([(WEB, WEB)], Tally())
    await _in_hundreds(lambda _: stack.start_game(pair), range(games))
    bus = Bus(stack.redis.url, partitions=len(stack.replicas["clock"]))
    await stack.held.enter_async_context(aclosing(bus))
    held = [partial(bus.redis.zcard, each.key(DEADLINES)) for each in bus.partitions]

    async def all_held():
        return sum([await count() for count in held]) == games

    async def measure():
        await eventually(all_held)
        keys = [key async for key in bus.redis.scan_iter(bus.partitions[0].key("*"), 1000)]
        async with stack.metered() as used:
            began = time.monotonic()
            await bus.redis.delete(*keys)
            await eventually(all_held)
            seconds = time.monotonic() - began
            await asyncio.sleep(1)  # Other replicas may still be at it.
        return {
            ("a lost partition: until its deadlines are back", "s"): seconds,
            ("a lost partition: CPU", "ms"): used.total() / 1000,
        }

    return measure


async def _in_hundreds(action, items):
    """All at once would count as overload."""
    results = []
    for start in range(0, len(items), 100):
        results += await together(map(action, items[start : start + 100]))
    return results
