"""The gateway's settings, and which service answers what."""

import asyncio
from functools import partial
from importlib import import_module
from typing import Any

from google.protobuf.descriptor import MethodDescriptor
from pydantic import create_model

from t3hex_gateway.feeds import Feeds
from t3hex_gateway.heartbeats import Heartbeats, grpc_probe, web_probe
from t3hex_gateway.new_games import NewGames
from t3hex_gateway.overview import Overview
from t3hex_gateway.proxy import forwarding
from t3hex_gateway.web.play_socket import Sockets
from t3hex_gateway.web.wiring import WebSettings, serve_web
from t3hex_runtime.host import Host
from t3hex_runtime.play.handlers import play_handlers
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.methods import RpcHandler, observed, server_of, service_of
from t3hex_runtime.rpc.peers import is_serving
from t3hex_runtime.services import BACKENDS
from t3hex_runtime.settings import Address, CallerSettings, HttpUrl


class _OwnSettings(WebSettings, CallerSettings):
    public_grpc: Address | None = None
    public_url: HttpUrl | None = None


_ADDRESS_FIELDS: dict[str, Any] = {f"{name}_address": (Address, ...) for name in sorted(BACKENDS)}
Settings = create_model("Settings", __base__=_OwnSettings, **_ADDRESS_FIELDS)

# A proxy answers pings itself, so behind one a gRPC seeker shows that it is still there only by asking again.
_SEEK_SECONDS = 10


async def wire(settings: _OwnSettings, host: Host) -> None:
    addresses = {name: getattr(settings, f"{name}_address") for name in sorted(BACKENDS)}
    channels = {name: host.channel(address) for name, address in addresses.items()}
    streams, router = host.server.streams, host.router(addresses["game"])
    new_games = {name: NewGames(host.admission) for name in channels}
    feeds = Feeds(channels, host.admission, new_games["matchmaker"])
    seek_seconds = _SEEK_SECONDS if settings.proxies_before_gateway or settings.web_proxy_hops else None
    routed = play_handlers(router, streams, partial(feeds.open, seek_seconds=seek_seconds))
    owners, rpc_handlers = {}, {}

    def forwarded(method: MethodDescriptor, name: str) -> RpcHandler:
        return forwarding(method, name, channels[name], streams, new_games[name], seek_seconds)

    for name in channels:
        for service in (
            service_of(import_module(f"t3hex.v1.{proto}_pb2")) for proto in BACKENDS[name].protos
        ):
            methods = {
                method.name: observed(
                    method, routed.get(method.name) or forwarded(method, server_of(method, name))
                )
                for method in service.methods
            }
            host.server.add(service, methods)
            owners[service.full_name] = name
            rpc_handlers.update({method: methods[method.name] for method in service.methods})
    serve_web(settings, host, rpc_handlers, Sockets(router, feeds.open, streams, settings.stall_seconds))

    public = {}
    if settings.public_grpc:
        public[settings.public_grpc] = grpc_probe(host.channel(settings.public_grpc))
    if settings.public_url:
        public[settings.public_url] = web_probe(settings.public_url)
    host.run(Heartbeats(router, settings.credential, channels["account"], public).run)

    async def report_health() -> bool:
        """Reports each gRPC service with its backend's health. The gateway is ready while any backend is."""
        serving = dict(zip(channels, await asyncio.gather(*map(is_serving, channels.values())), strict=True))
        serving["game"] &= router.ready
        each = {service: serving[name] for service, name in owners.items()}
        await host.server.report(ready=any(serving.values()), each=each)
        return all(serving.values())

    host.report_health = report_health
    host.operations_handlers = Overview(host.operations, settings.listen, addresses)


SERVICE = Service("gateway", Settings, wire)
