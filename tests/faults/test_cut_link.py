import asyncio
import random
from contextlib import aclosing, suppress
from urllib.parse import urlsplit

from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_game.delivery.link import Batch, Link
from t3hex_runtime.errors import Outage
from t3hex_runtime.messaging.bus import Bus
from tests.faults.wires import wire_to
from tests.support.cluster import redis_cluster
from tests.support.stacks import eventually


async def test_a_link_that_is_cut_while_it_changes_sees_only_outages_and_recovers(tmp_path):
    redis, rng, heard = Redis(tmp_path, say=print), random.Random(1), set()

    async def keep_listening():
        while True:
            with suppress(Outage):
                await link.serve(lambda game_id, _: heard.add(game_id))

    await redis.start()
    try:
        async with wire_to(redis.port) as wire, aclosing(Bus(wire.in_place_of(redis.url))) as bus:
            link = Link(bus, bus.partitions[0], 10)
            listening = asyncio.create_task(keep_listening())
            for number in range(800):
                with suppress(Outage):
                    await link.publish(Batch([("turns", b"")], [], own=True))
                link.want(str(number), wanted=False)
                await asyncio.sleep(rng.random() / 500)
                if number % 10 == 0:
                    wire.cut()
            link.want("last", wanted=True)
            await eventually(lambda: "last" in heard or listening.done())
            assert not listening.done(), listening.exception()
            while listening.cancel():
                await asyncio.wait([listening], timeout=0.1)
    finally:
        await redis.stop()


async def test_a_notice_goes_to_every_other_listener_and_back_to_its_sender_only_if_it_is_not_its_own(
    servers,
):
    async with aclosing(Bus(servers.redis_url, cluster=servers.redis_cluster, prefix="links")) as bus:
        sender, other = links = [Link(bus, bus.partitions[0], 10) for _ in range(2)]
        heard = {sender: [], other: []}
        tasks = [
            asyncio.create_task(link.serve(lambda *news, link=link: heard[link].append(news)))
            for link in links
        ]
        wanted = {sender: ["alone", "both"], other: ["both", "elsewhere"]}
        for link, game_ids in wanted.items():
            for game_id in game_ids:
                link.want(game_id, wanted=True)
        await eventually(lambda: len(heard[sender]) == len(heard[other]) == 2)
        await sender.publish(
            Batch([], [(game_id, 7) for game_id in ("alone", "both", "elsewhere")], own=True)
        )
        await sender.publish(Batch([], [("alone", 8)], own=False))
        await eventually(lambda: len(heard[sender]) == len(heard[other]) == 4)
        assert heard[sender][2:] == [("both", 7), ("alone", 8)]
        assert heard[other][2:] == [("both", 7), ("elsewhere", 7)]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def test_a_redis_cluster_whose_nodes_all_have_new_addresses_is_found_again_by_its_name(tmp_path):
    async def answers():
        with suppress(Outage):
            await bus.ping()
            async with bus.connection(bus.partitions[0]):
                return True
        return False

    async with wire_to(0) as name, aclosing(Bus(f"redis://127.0.0.1:{name.port}", cluster=True)) as bus:
        for _ in range(2):
            async with redis_cluster(tmp_path) as (url, _):
                name.target_port = urlsplit(url).port
                await eventually(answers)
