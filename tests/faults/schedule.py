"""The faults, and a seeded order in which to do them. Each returns when it is over, and says what it was."""

import asyncio
import os
import signal

from t3hex_cli.launcher.stack import SERVICES
from tests.faults.world import MOVE_SECONDS, sql


def some_replicas(world, rng):
    service = rng.choice([*SERVICES, "game"])
    return rng.sample(world.stack.replicas[service], rng.choice([1, 1, 2]))


async def down_for(replicas, seconds, end="kill"):
    await asyncio.gather(*(getattr(replica, end)() for replica in replicas))
    await asyncio.sleep(seconds)
    await asyncio.gather(*(replica.start_serving() for replica in replicas))
    return " and ".join(replica.name for replica in replicas)


async def kill(world, rng):
    return await down_for(some_replicas(world, rng), 0)


async def restart(world, rng):
    return await down_for(some_replicas(world, rng), 0, "stop")


async def freeze(world, rng):
    replicas = some_replicas(world, rng)
    for replica in replicas:
        os.kill(replica.pid, signal.SIGSTOP)
    await asyncio.sleep(rng.uniform(0.5, 3))
    for replica in replicas:
        os.kill(replica.pid, signal.SIGCONT)
    return " and ".join(replica.name for replica in replicas)


async def flush_redis(world, rng):
    await world.stack.bus.redis.connection_pool.disconnect()
    await world.stack.bus.redis.flushall()


async def kill_redis(world, rng):
    await world.redis.kill()
    await asyncio.sleep(rng.uniform(0, 2))
    await world.redis.start()


async def kill_postgres(world, rng, seconds=None):
    await world.postgres.kill()
    await asyncio.sleep(seconds or rng.uniform(0, 2))
    await world.postgres.start()


async def promote_standby(world, rng):
    if world.standby is None:
        return await kill_postgres(world, rng)
    await world.postgres.kill()
    world.postgres, world.standby = world.standby, None
    await sql(world.postgres, "SELECT pg_promote()")
    world.wires["postgres"].target_port = world.postgres.port
    return None


async def cut(world, rng):
    name = rng.choice(sorted(world.wires))
    world.wires[name].cut()
    return name


async def delay(world, rng):
    name = rng.choice(sorted(world.wires))
    world.wires[name].delay = rng.uniform(0.05, 0.3)
    await asyncio.sleep(rng.uniform(0.5, 2))
    world.wires[name].delay = 0
    return name


async def lose_replies(world, rng):
    """Requests arrive, and commit, and the connection breaks where the reply should be."""
    name = rng.choice(["postgres", "postgres", "gateway-1", "gateway-2"])
    world.wires[name].loses_replies = True
    await asyncio.sleep(rng.uniform(0.1, 0.6))
    world.wires[name].loses_replies = False
    return name


async def long_outage(world, rng):
    """Longer than the move limit, so that every game in play needs its time back."""
    if rng.random() < 0.5:
        return await down_for(world.stack.replicas["game"], MOVE_SECONDS - 1)
    await kill_postgres(world, rng, MOVE_SECONDS + 0.5)
    return "postgres"


_BRIEF = [
    kill,
    kill,
    restart,
    freeze,
    freeze,
    flush_redis,
    kill_redis,
    kill_postgres,
    promote_standby,
    cut,
    delay,
    lose_replies,
    lose_replies,
]


def schedule(rng, count):
    faults = [long_outage, *rng.sample(_BRIEF, count - 1)]
    rng.shuffle(faults)
    return faults
