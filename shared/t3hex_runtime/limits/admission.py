"""Admission control: applies each player's limits, and under overload sheds the calls that can wait."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from ipaddress import ip_address, ip_network
from urllib.parse import unquote

from t3hex.refusals import Reason, Refusal, try_later
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.counters import RateLimit, StreamLimit
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.settings import ServiceSettings

_RATE_SECONDS = 2
_TICK_SECONDS = 0.1
_LATE_SECONDS = 0.2
_LATE_TICKS = 3


def overloaded() -> Refusal:
    return try_later(Reason.OVERLOADED, "The server is busy. Try again in a moment.", 1)


def peer_host(peer: str) -> str:
    """Returns the host in a gRPC peer string such as `ipv4:1.2.3.4:5`."""
    return unquote(peer).partition(":")[2].rpartition(":")[0].strip("[]")


def caller_among(hops: Sequence[str], proxies: int) -> str:
    """Returns the client's address. Hops are counted from the right, since a client can forge those on the left."""
    return hops[max(0, len(hops) - 1 - proxies)]


class Admission:
    def __init__(self, settings: ServiceSettings) -> None:
        self.calls = RateLimit("calls", settings.calls_per_second * _RATE_SECONDS, _RATE_SECONDS)
        self.streams = StreamLimit(settings.streams_per_player)
        self._proxy_hops = settings.proxy_hops
        self._room = settings.calls_at_once
        self._late_ticks = 0
        self._called = asyncio.Event()

    def address(self, peer: str, forwarded_for: str) -> str:
        """Returns the address that limits count against. An IPv6 /64 network counts as one."""
        hops = [*filter(None, forwarded_for.split(",")), peer_host(peer)]
        try:
            address = ip_address(caller_among(hops, self._proxy_hops).strip())
        except ValueError:
            return hops[-1]
        if address.version == 4:
            return str(address)
        return str(getattr(address, "ipv4_mapped", None) or ip_network((address, 64), strict=False))

    async def count(self, caller: Caller, calls: int = 1) -> None:
        self._called.set()
        if who := caller.player_id or caller.address:
            await self.calls.spend(who, calls)

    def stream(self, caller: Caller) -> AbstractContextManager[None]:
        return self.streams.held(caller.player_id) if caller.player_id else nullcontext()

    def shed_load(self) -> None:
        """Raises OVERLOADED if too many calls are in progress, or the event loop is lagging."""
        if self._room <= 0 or self._late_ticks >= _LATE_TICKS:
            raise overloaded()

    def __enter__(self) -> None:
        self._room -= 1

    def __exit__(self, *_: object) -> None:
        self._room += 1

    async def run(self) -> None:
        await asyncio.gather(self.calls.run(), self.streams.run(), self._watch_the_loop())

    async def _watch_the_loop(self) -> None:
        """Measures the event loop's lag, which reveals work that waits for the CPU and is not yet counted as a call."""
        while True:
            if not self._late_ticks:
                await wait_and_clear(self._called)
            began = time.monotonic()
            await asyncio.sleep(_TICK_SECONDS)
            late = time.monotonic() - began - _TICK_SECONDS > _LATE_SECONDS
            self._late_ticks = self._late_ticks + 1 if late else 0
