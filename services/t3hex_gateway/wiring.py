"""The gateway's settings, and which service answers what."""

import asyncio
from importlib import import_module
from typing import Any

from pydantic import create_model

from t3hex_gateway.overview import Overview
from t3hex_gateway.proxy import forwarding
from t3hex_gateway.web.wiring import WebSettings, serve_web
from t3hex_runtime.host import Host
from t3hex_runtime.process import Service
from t3hex_runtime.rpc.methods import service_of
from t3hex_runtime.rpc.peers import is_serving
from t3hex_runtime.services import BACKENDS
from t3hex_runtime.settings import Address

_ADDRESS_FIELDS: dict[str, Any] = {f"{name}_address": (Address, ...) for name in sorted(BACKENDS)}
Settings = create_model("Settings", __base__=WebSettings, **_ADDRESS_FIELDS)


async def wire(settings: WebSettings, host: Host) -> None:
    addresses = {name: getattr(settings, f"{name}_address") for name in sorted(BACKENDS)}
    routes, rpc_handlers = [], {}
    for name, address in addresses.items():
        channel = host.channel(address)
        services = [service_of(import_module(f"t3hex.v1.{proto}_pb2")) for proto in BACKENDS[name].protos]
        routes.append((channel, services))
        for service in services:
            methods = {
                method.name: forwarding(method, name, channel, host.server.streams)
                for method in service.methods
            }
            host.server.add(service, methods)
            rpc_handlers.update({method: methods[method.name] for method in service.methods})
    serve_web(settings, host, rpc_handlers)

    async def report_health() -> bool:
        """Reports each gRPC service with its backend's health. The gateway is ready while any backend is."""
        answers = await asyncio.gather(*(is_serving(channel) for channel, _ in routes))
        each = {
            service.full_name: up
            for (_, services), up in zip(routes, answers, strict=True)
            for service in services
        }
        await host.server.report(ready=any(answers), each=each)
        return all(answers)

    host.report_health = report_health
    host.operations_handlers = Overview(host.operations, settings.listen, addresses)


SERVICE = Service("gateway", Settings, wire)
