"""The faults, and a seeded order in which to do them. Each returns when it is over, and says what it was."""

import asyncio
import os
import signal
import time
from contextlib import suppress
from urllib.parse import urlsplit

from t3hex.client.rpc.transport import split_address
from t3hex_cli.launcher.ports import HOST
from t3hex_cli.launcher.stack import SERVICES
from t3hex_runtime.errors import StartError
from tests.faults import hogs
from tests.faults.players import LAST_MOMENT_SECONDS
from tests.faults.world import MOVE_SECONDS, TOKEN_SECONDS, events_in, sql
from tests.support.citus import distribute


def some_replicas(world, rng):
    service = rng.choice([*SERVICES, "game"])
    return rng.sample(world.stack.replicas[service], rng.choice([1, 1, 2]))


async def start_again(replica):
    """As a supervisor would, since a service exits if PostgreSQL is slow to answer at its start."""
    for _ in range(2):
        with suppress(StartError):
            return await replica.start_serving()
    return await replica.start_serving()


async def down_for(replicas, seconds, end="kill"):
    await asyncio.gather(*(getattr(replica, end)() for replica in replicas))
    await asyncio.sleep(seconds)
    await asyncio.gather(*map(start_again, replicas))
    return " and ".join(replica.name for replica in replicas)


async def kill(world, rng):
    return await down_for(some_replicas(world, rng), 0)


async def kill_tournament(world, rng):
    for _ in range(4):
        await down_for(world.stack.replicas["tournament"], 0)
        await asyncio.sleep(rng.uniform(0, 1.5))
    return "four times"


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
    if not world.workers:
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
        await kill_postgres(world, rng)
        return "(no standby is left, so a restart)"
    await world.postgres.kill()
    world.postgres, world.standby = world.standby, None
    await sql(world.postgres, "SELECT pg_promote()")
    world.wires["postgres"].target_port = world.postgres.port
    return None


async def promote_lagging_standby(world, rng):
    """The standby is asynchronous, and misses the last second of commits."""
    if (standby := world.standby) is not None:
        for server, setting in ((world.postgres, "synchronous_standby_names"), (standby, "primary_conninfo")):
            await sql(server, f"ALTER SYSTEM SET {setting} = ''")
            await sql(server, "SELECT pg_reload_conf()")
        await asyncio.sleep(rng.uniform(0.5, 1.5))
        world.lossy_failover = world.postgres, await events_in(world, standby)
    return await promote_standby(world, rng)


async def kill_worker(world, rng, seconds=None):
    worker = rng.choice(world.workers[:2])
    await worker.kill()
    await asyncio.sleep(seconds or rng.uniform(0, 2))
    await worker.start()


async def freeze_worker(world, rng):
    with rng.choice(world.workers[:2]).frozen():
        await asyncio.sleep(rng.uniform(3, 7))


async def add_worker(world, rng):
    direct = urlsplit(world.postgres.url)._replace(path=urlsplit(world.stack.postgres_url).path).geturl()
    return f"for {sorted((await distribute(direct, world.workers)).values())} shards"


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
    name = rng.choice(["postgres", "postgres", "postgres", "gateway-1", "gateway-2", "web-1", "web-2"])
    world.wires[name].loses_replies = True
    await asyncio.sleep(rng.uniform(0.1, 0.6))
    world.wires[name].loses_replies = False
    return name


def first_gateway(world):
    gateway = world.stack.replicas["gateway"][0]
    return HOST, split_address(gateway.env["T3HEX_WEB_LISTEN"])[1], split_address(gateway.address)[1]


async def huge_header(world, rng):
    await hogs.huge_header(*first_gateway(world)[:2])


async def half_sent_requests(world, rng):
    await hogs.half_sent_requests(*first_gateway(world))


async def zen_flood(world, rng):
    return f"of {await hogs.zen_flood(*first_gateway(world)[:2])} games"


# The outages are longer than the move limit, so that every game in play needs its time back.


async def game_outage(world, rng):
    await down_for(world.stack.replicas["game"], MOVE_SECONDS - 1)


async def postgres_outage(world, rng):
    await kill_postgres(world, rng, MOVE_SECONDS + 0.5)


async def worker_outage(world, rng):
    await kill_worker(world, rng, MOVE_SECONDS + 0.5)


async def gateway_outage(world, rng):
    await down_for(world.stack.replicas["gateway"], MOVE_SECONDS, rng.choice(["kill", "stop"]))


async def proxy_outage(world, rng):
    wires = [wire for name, wire in world.wires.items() if name.startswith(("gateway", "web"))]
    for wire in wires:
        wire.down = True
        wire.cut()
    await asyncio.sleep(MOVE_SECONDS + 1)
    for wire in wires:
        wire.down = False


async def account_outage(world, rng):
    """It lasts until every token has been expired for longer than the move limit."""
    await down_for(world.stack.replicas["account"], TOKEN_SECONDS + MOVE_SECONDS)


async def full_disk(world, rng):
    async with world.stack.full_disk():
        await asyncio.sleep(MOVE_SECONDS + 1)


# The stalls begin just before some players move, and end just after their deadlines.


async def until_the_last_moment(world, rng):
    promises = [
        player.move_at_the_last_moment() for player in rng.sample(world.players, len(world.players) // 3)
    ]
    made, _ = await asyncio.wait(promises, timeout=1.5)
    for promise in promises:
        promise.cancel()
    times = sorted(promise.result() for promise in made) or [0]
    await asyncio.sleep(times[0] - 0.02 - time.time())
    return times[-1] + LAST_MOMENT_SECONDS


async def stall(world, rng, service):
    last_deadline = await until_the_last_moment(world, rng)
    with world.stack.frozen(service):
        await asyncio.sleep(LAST_MOMENT_SECONDS + 0.2)
    await asyncio.sleep(last_deadline - time.time())


async def game_stall(world, rng):
    await stall(world, rng, "game")


async def gateway_stall(world, rng):
    await stall(world, rng, "gateway")


async def slow_commit(world, rng):
    last_deadline = await until_the_last_moment(world, rng)
    async with world.stack.locking("game.events IN SHARE MODE"):
        await asyncio.sleep(LAST_MOMENT_SECONDS + 0.2)
    await asyncio.sleep(last_deadline - time.time())


OUTAGES = [game_outage, postgres_outage, gateway_outage, proxy_outage, account_outage, full_disk]
STALLS = [game_stall, gateway_stall, slow_commit]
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
    promote_lagging_standby,
    promote_lagging_standby,
    cut,
    delay,
    lose_replies,
    lose_replies,
    huge_header,
    half_sent_requests,
    zen_flood,
]
_OF_WORKERS = [worker_outage, kill_worker, freeze_worker, add_worker]
FAULTS = {fault.__name__: fault for fault in (*OUTAGES, *STALLS, *_BRIEF, *_OF_WORKERS, kill_tournament)}


def schedule(rng, seed, count):
    """Any 18 seeds in a row have each outage with each stall. On Citus, every seed has each fault of a worker too."""
    outage, stall = OUTAGES[seed % len(OUTAGES)], STALLS[seed // len(OUTAGES) % len(STALLS)]
    faults = [outage, *rng.sample(_BRIEF, count - 2), *(_OF_WORKERS if os.environ.get("CITUS") else ())]
    rng.shuffle(faults)
    return [stall, *faults]  # First, since time given back for another fault would move the deadlines.
