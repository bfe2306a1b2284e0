"""Prometheus metrics: those that every service has, and gauges that are measured when they are wanted."""

from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple
from wsgiref.simple_server import WSGIServer

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    disable_created_metrics,
    start_http_server,
)

from t3hex.client.rpc.transport import split_address
from t3hex_runtime.errors import StartError
from t3hex_runtime.loops import failing_loops

disable_created_metrics()  # type: ignore[no-untyped-call]

CALLS = Counter(
    "t3hex_calls", "Calls, and commands on a Play stream, by how they ended.", ["method", "reason"]
)
READY = Gauge("t3hex_ready", "1 while this replica can do its work.")
_FAILURES = Gauge("t3hex_background_failures", "Different ways in which background work is failing now.")
_FAILURES.set_function(lambda: len(failing_loops()))


class Measure(NamedTuple):
    """A gauge. Above `limit`, `t3hex status` reports `trouble`, formatted with the value."""

    name: str
    meaning: str
    limit: float = float("inf")
    trouble: str = ""


Probe = Callable[[], Awaitable[Mapping[Measure, float]]]


class Gauges:
    def __init__(self) -> None:
        self._probes: list[Probe] = []
        self._exported: dict[Measure, Gauge] = {}

    def add(self, probe: Probe) -> None:
        self._probes.append(probe)

    async def measure(self) -> dict[Measure, float]:
        return {measure: value for probe in self._probes for measure, value in (await probe()).items()}

    async def export(self) -> None:
        for measure, value in (await self.measure()).items():
            if measure not in self._exported:
                self._exported[measure] = Gauge(f"t3hex_{measure.name}", measure.meaning)
            self._exported[measure].set(value)


def serve_metrics(address: str, registry: CollectorRegistry = REGISTRY) -> WSGIServer:
    host, port = split_address(address)
    try:
        return start_http_server(port, host.strip("[]"), registry)[0]
    except OSError as error:
        raise StartError(
            f"Cannot listen on {address}: {error.strerror}. Change T3HEX_METRICS_LISTEN."
        ) from None
