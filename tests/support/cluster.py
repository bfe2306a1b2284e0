"""A real three-node Redis Cluster on loopback."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

import redis.asyncio

from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.programs import find_redis, server_environment
from t3hex_cli.launcher.ports import HOST, free_port

_NODES = 3
_SLOTS = 16_384


async def start_redis(held, folder, port, answers, *options):
    child = Child(
        f"Redis on {port}",
        [
            str(await find_redis(print)),
            "--bind",
            HOST,
            "--save",
            "",
            "--dir",
            str(folder),
            *map(str, options),
        ],
        env=server_environment(),
        log=folder / f"redis-{port}.log",
        say=print,
    )

    async def ready():
        with suppress(redis.RedisError):
            return bool(await answers())
        return False

    await child.start(ready)
    held.push_async_callback(child.stop)
    return child, ready


class Cluster(NamedTuple):
    url: str
    nodes: list

    async def kill(self):
        """Kills one node, which comes back empty."""
        await self.nodes[1][0].kill()

    async def start(self):
        child, ready = self.nodes[1]
        await child.start(ready)


@asynccontextmanager
async def redis_cluster(folder):
    children = []
    ports = [(free_port(), free_port()) for _ in range(_NODES)]
    async with AsyncExitStack() as held:
        nodes = [
            await held.enter_async_context(redis.asyncio.Redis(host=HOST, port=port, protocol=2))
            for port, _ in ports
        ]
        for index, (node, (port, bus_port)) in enumerate(zip(nodes, ports, strict=True)):
            options = (
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                bus_port,
                "--cluster-config-file",
                f"nodes-{port}.conf",
            )
            children.append(await start_redis(held, folder, port, node.ping, "--port", port, *options))
            await node.execute_command(
                "CLUSTER", "ADDSLOTSRANGE", index * _SLOTS // _NODES, (index + 1) * _SLOTS // _NODES - 1
            )
            await node.execute_command("CLUSTER", "MEET", HOST, *ports[0])
        async with asyncio.timeout(60):
            for node in nodes:
                while b"cluster_state:ok" not in await node.execute_command("CLUSTER", "INFO"):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
        yield Cluster(f"redis://{HOST}:{ports[0][0]}", children)
