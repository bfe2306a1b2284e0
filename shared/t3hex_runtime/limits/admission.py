"""Admission control: applies each player's limits, and under overload refuses new games and then other calls."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from functools import lru_cache
from ipaddress import ip_address, ip_network
from urllib.parse import unquote

from t3hex.refusals import Reason, Refusal, try_later
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.errors import Outage
from t3hex_runtime.limits.counters import RateLimit, StreamLimit
from t3hex_runtime.limits.usage import SharedUsage
from t3hex_runtime.settings import ServiceSettings

_RATE_SECONDS = 2
_SAMPLE_SECONDS = 0.2
_SLOW_SECONDS = 0.075  # Work that waits this long stops new games.
_VERY_SLOW_SECONDS = 0.2  # An event loop that lags this much stops every call that can wait.
_SLOW_SAMPLES = 3


def overloaded(retry_seconds: float = 1) -> Refusal:
    return try_later(Reason.OVERLOADED, "The server is busy. Try again in a moment.", retry_seconds)


def peer_host(peer: str) -> str:
    """Returns the host in a gRPC peer string such as `ipv4:1.2.3.4:5`."""
    return unquote(peer).partition(":")[2].rpartition(":")[0].strip("[]")


def caller_among(hops: Sequence[str], proxies: int) -> str:
    """Returns the client's address. Hops are counted from the right, since a client can forge those on the left."""
    return hops[max(0, len(hops) - 1 - proxies)]


def client_address(peer: str, forwarded_for: str, proxy_hops: int) -> str:
    return _address(peer, forwarded_for[-600:], proxy_hops)


@lru_cache(20_000)
def _address(peer: str, forwarded_for: str, proxy_hops: int) -> str:
    hops = [*filter(None, (*forwarded_for.split(","), peer_host(peer)))] or ["unknown"]
    return counted_address(caller_among(hops, proxy_hops)) or hops[-1]


def counted_address(host: str) -> str:
    """Returns the address that a host's limits count against, or nothing if the host is not an IP address."""
    try:
        address = ip_address(host.strip())
    except ValueError:
        return ""
    if address.version == 4:
        return str(address)
    return str(getattr(address, "ipv4_mapped", None) or ip_network((address, 64), strict=False))


class Admission:
    def __init__(self, settings: ServiceSettings) -> None:
        self.calls = RateLimit("calls", settings.calls_per_second * _RATE_SECONDS, _RATE_SECONDS)
        self.streams = StreamLimit(settings.streams_per_player)
        self._new_games = RateLimit("new games from this address", settings.new_games_per_hour, 3600)
        self._limits = (self.calls, self.streams, self._new_games)
        self.require_disk: Callable[[], None] = lambda: None
        self.queue_seconds: Callable[[], float] = lambda: 0
        self.overloaded_elsewhere: Callable[[], bool] = lambda: False
        self._proxy_hops = settings.proxy_hops
        self._room = settings.calls_at_once
        self._slow_samples = self._very_slow_samples = 0

    def share_through(self, usage: SharedUsage | None) -> None:
        for limit in self._limits:
            limit.shared = usage

    def address(self, peer: str, forwarded_for: str) -> str:
        """Returns the address that limits count against. An IPv6 /64 network counts as one."""
        return client_address(peer, forwarded_for, self._proxy_hops)

    async def count(self, caller: Caller, calls: int = 1) -> None:
        if who := caller.player_id or caller.address:
            await self.calls.spend(who, calls)

    def stream(self, caller: Caller) -> AbstractContextManager[None]:
        return self.streams.held(caller.player_id) if caller.player_id else nullcontext()

    def overloaded(self) -> bool:
        """Whether a new game would slow the games in play."""
        return self._slow_samples >= _SLOW_SAMPLES or self.overloaded_elsewhere()

    def shed_new_game(self) -> None:
        if self.overloaded():
            raise overloaded()

    @asynccontextmanager
    async def new_game(self, caller: Caller) -> AsyncIterator[None]:
        """Admits a call that leads to a new game. One that meets an outage is not counted, since it is retried."""
        self.require_disk()
        self.shed_new_game()
        await self._new_games.spend(caller.address)
        try:
            yield
        except Outage:
            self._new_games.refund(caller.address)
            raise

    def shed_load(self) -> None:
        """Raises OVERLOADED if too many calls are in progress, or the event loop is lagging."""
        if self._room <= 0 or self._very_slow_samples >= _SLOW_SAMPLES:
            raise overloaded()

    def __enter__(self) -> None:
        self._room -= 1

    def __exit__(self, *_: object) -> None:
        self._room += 1

    async def run(self) -> None:
        await asyncio.gather(*(limit.run() for limit in self._limits), self._sample_delays())

    async def _sample_delays(self) -> None:
        """The event loop's lag reveals work that is queued for the CPU. One slow sample is a pause, not overload."""
        while True:
            began = time.monotonic()
            await asyncio.sleep(_SAMPLE_SECONDS)
            lag = time.monotonic() - began - _SAMPLE_SECONDS
            change = 1 if max(lag, self.queue_seconds()) > _SLOW_SECONDS else -1
            self._slow_samples = min(max(self._slow_samples + change, 0), 2 * _SLOW_SAMPLES)
            self._very_slow_samples = self._very_slow_samples + 1 if lag > _VERY_SLOW_SECONDS else 0
