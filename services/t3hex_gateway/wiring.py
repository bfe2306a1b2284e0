"""The gateway's settings, and which service answers what."""

import asyncio

from t3hex.v1 import (
    account_admin_pb2,
    account_pb2,
    bot_pb2,
    clock_admin_pb2,
    clock_pb2,
    game_admin_pb2,
    game_pb2,
    matchmaker_pb2,
    rating_admin_pb2,
    rating_pb2,
)
from t3hex_gateway.overview import Overview
from t3hex_gateway.proxy import forwarding
from t3hex_gateway.web.wiring import WebSettings, serve_web
from t3hex_runtime.host import Host
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.methods import service_of
from t3hex_runtime.rpc.peers import is_serving
from t3hex_runtime.settings import Address


class Settings(WebSettings):
    account_address: Address
    bot_address: Address
    clock_address: Address
    game_address: Address
    matchmaker_address: Address
    rating_address: Address


async def wire(settings: Settings, host: Host) -> None:
    routes, behaviours = [], {}
    for name, address, protos in (
        ("account", settings.account_address, [account_pb2, account_admin_pb2]),
        ("bot", settings.bot_address, [bot_pb2]),
        ("clock", settings.clock_address, [clock_pb2, clock_admin_pb2]),
        ("game", settings.game_address, [game_pb2, game_admin_pb2]),
        ("matchmaker", settings.matchmaker_address, [matchmaker_pb2]),
        ("rating", settings.rating_address, [rating_pb2, rating_admin_pb2]),
    ):
        channel, services = host.channel(address), list(map(service_of, protos))
        routes.append((channel, services))
        for service in services:
            methods = {
                method.name: forwarding(method, name, channel, host.server.streams)
                for method in service.methods
            }
            host.server.add(service, methods)
            behaviours.update({method: methods[method.name] for method in service.methods})
    serve_web(settings, host, behaviours)

    async def report_health() -> bool:
        """Each service is as healthy as what is behind it. The gateway is ready while any of them is."""
        answers = await asyncio.gather(*(is_serving(channel) for channel, _ in routes))
        each = {
            service.full_name: up
            for (_, services), up in zip(routes, answers, strict=True)
            for service in services
        }
        await host.server.report(ready=any(answers), each=each)
        return all(answers)

    host.report_health = report_health
    addresses = {
        name.removesuffix("_address"): value for name, value in settings if name.endswith("_address")
    }
    host.operations_handlers = Overview(host.operations, settings.listen, addresses)


SERVICE = Service("gateway", Settings, wire)
