"""A service as a process: reads its settings, wires it, and serves until it is told to stop."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import uvloop

from t3hex.refusals import Refusal
from t3hex_runtime.errors import Outage, StartError
from t3hex_runtime.garbage import collect_garbage
from t3hex_runtime.host import Host
from t3hex_runtime.limits.connections import raise_file_limit
from t3hex_runtime.settings import ServiceSettings, read_settings
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import start_logging

S = TypeVar("S", bound=ServiceSettings)


@dataclass(frozen=True)
class Service(Generic[S]):
    name: str
    settings: type[S]
    wire: Callable[[S, Host], Awaitable[None]]

    def run(self) -> None:
        """Serves until SIGTERM or SIGINT."""
        settings = read_settings(self.settings)
        start_logging(self.name, settings.log_level)
        raise_file_limit()
        uvloop.run(self._run(settings))

    async def _run(self, settings: S) -> None:
        async with AsyncExitStack() as closing:
            if settings.otlp_endpoint:
                closing.callback(tracing.start(self.name, settings.otlp_endpoint))
            host = Host(self.name, settings, closing)
            try:
                await self.wire(settings, host)
            except Outage as outage:
                raise StartError(
                    f"It cannot reach {outage.dependency}: {outage.cause!r}. Start it again once it can."
                ) from None
            except Refusal as refusal:
                raise StartError(refusal.message) from refusal
            stop = asyncio.Event()
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            host.run(partial(collect_garbage, host.server.streams))
            await host.serve(stop)
