import asyncio
import random
from contextlib import aclosing, suppress

from t3hex_cli.launcher.redis_server import Redis
from t3hex_game.subscription import Subscription
from t3hex_runtime.bus import Bus
from t3hex_runtime.errors import Outage
from tests.faults.wires import wire_to
from tests.support.stacks import eventually


async def test_a_subscription_that_is_cut_while_it_changes_sees_only_outages_and_recovers(tmp_path):
    redis, rng, heard = Redis(tmp_path, say=print), random.Random(1), set()

    async def keep_listening():
        while True:
            with suppress(Outage):
                await subscription._listen()

    await redis.start()
    try:
        async with wire_to(redis.port) as wire, aclosing(Bus(wire.in_place_of(redis.url))) as bus:
            subscription = Subscription(bus, bus.partitions[0], lambda game_id, _: heard.add(game_id))
            listening = asyncio.create_task(keep_listening())
            for number in range(800):
                subscription.want(str(number), wanted=False)
                await asyncio.sleep(rng.random() / 500)
                if number % 10 == 0:
                    wire.cut()
            subscription.want("last", wanted=True)
            await eventually(lambda: "last" in heard or listening.done())
            assert not listening.done(), listening.exception()
            while listening.cancel():
                await asyncio.wait([listening], timeout=0.1)
    finally:
        await redis.stop()
