"""The gateway's settings, and which service answers what."""

import asyncio

from t3hex.v1 import account_pb2, clock_pb2, game_pb2, matchmaker_pb2, rating_pb2
from t3hex_gateway.proxy import forwarding
from t3hex_runtime.host import Host, Service
from t3hex_runtime.methods import service_of
from t3hex_runtime.peers import is_serving
from t3hex_runtime.settings import Address, ServiceSettings


class Settings(ServiceSettings):
    account_address: Address
    clock_address: Address
    game_address: Address
    matchmaker_address: Address
    rating_address: Address


async def wire(settings: Settings, host: Host) -> None:
    channels = {}
    for name, proto, address in (
        ("account", account_pb2, settings.account_address),
        ("clock", clock_pb2, settings.clock_address),
        ("game", game_pb2, settings.game_address),
        ("matchmaker", matchmaker_pb2, settings.matchmaker_address),
        ("rating", rating_pb2, settings.rating_address),
    ):
        service = service_of(proto)
        channel = channels[service.full_name] = host.channel(address)
        streams = host.server.streams
        host.server.add(
            service, {method.name: forwarding(method, name, channel, streams) for method in service.methods}
        )

    async def report_health() -> bool:
        """Each service is as healthy as what is behind it. The gateway is ready while any of them is."""
        serving = dict(zip(channels, await asyncio.gather(*map(is_serving, channels.values())), strict=True))
        await host.server.report(ready=any(serving.values()), each=serving)
        return all(serving.values())

    host.report_health = report_health


SERVICE = Service("gateway", Settings, wire)
