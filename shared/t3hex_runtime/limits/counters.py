"""Limits on what one player or address may do, counted in memory and shared between replicas for heavy users."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from cachetools import TTLCache

from t3hex.refusals import Reason, Refusal, try_later
from t3hex_runtime.limits.usage import SharedUsage
from t3hex_runtime.loops import forever, wait_and_clear

_SHARE_SECONDS = 0.25
# Usage below this share of a limit is not sent to other replicas, so each can be out by that much.
_HEAVY = 0.1
_POSTED_SECONDS = 3
_THROTTLE_SECONDS = 30
_LONGEST_DELAY_SECONDS = 1


class _Limit:
    def __init__(self, name: str, most: int, lifetime: float) -> None:
        self.shared: SharedUsage | None = None
        self._name = name
        self._most = most
        self._lifetime = lifetime
        self._own: Counter[str] = Counter()
        self._others: dict[str, int] = {}
        self._heavy: set[str] = set()
        self._to_share = asyncio.Event()

    async def run(self) -> None:
        await forever(self._share, pause=_SHARE_SECONDS)

    def _use(self, who: str, amount: int = 1) -> int:
        """Adds to a caller's usage, and returns its total over all replicas."""
        own = self._own[who] = self._own[who] + amount
        if own > self._most * _HEAVY:
            self._heavy.add(who)
            self._to_share.set()
        return own + self._others.get(who, 0)

    def _prefix(self) -> str:
        return f"{self._name} "

    async def _share(self) -> None:
        prefix = self._prefix()
        if self.shared is not None and self._heavy:
            amounts = {prefix + who: self._own[who] for who in self._heavy}
            self._heavy = {who for who in self._heavy if self._own[who]}
            others = await self.shared.exchange(amounts, self._lifetime)
            if prefix == self._prefix():
                self._others = {key.removeprefix(prefix): amount for key, amount in others.items()}
        else:
            self._others = {}
            await wait_and_clear(self._to_share)


class RateLimit(_Limit):
    """A fixed-window limit of `most` uses in each `seconds`. Refused attempts count too."""

    def __init__(self, name: str, most: int, seconds: int) -> None:
        super().__init__(name, most, seconds + _POSTED_SECONDS)
        self._seconds = seconds
        self._window = 0
        self._next_turns: TTLCache[str, list[float]] = TTLCache(10_000, _THROTTLE_SECONDS)
        self._throttling_until = 0.0

    async def spend(self, who: str, amount: int = 1) -> None:
        if delay := self.delay(who):
            await asyncio.sleep(delay)
        self.take(who, amount)

    def delay(self, who: str) -> float:
        """Slows a caller that ignores refusals to a little over the limit's rate, since refusals cost CPU too."""
        if (now := time.monotonic()) > self._throttling_until or not (next_turn := self._next_turns.get(who)):
            return 0
        wait = min(max(0, next_turn[0] - now), _LONGEST_DELAY_SECONDS)
        next_turn[0] = now + wait + self._seconds / self._most / 1.25
        return wait

    def take(self, who: str, amount: int = 1) -> None:
        self._advance_window()
        if (used := self._use(who, min(amount, self._most // 2) or 1)) > self._most:
            if used > self._most + max(10, self._most * _HEAVY):
                self._next_turns[who] = self._next_turns.get(who, [0])
                self._throttling_until = time.monotonic() + _THROTTLE_SECONDS
            message = f"Too many {self._name}: the limit is {self._most:,} in {self._seconds} s."
            raise try_later(Reason.RATE_LIMITED, message, self._seconds - time.time() % self._seconds)

    def refund(self, who: str) -> None:
        self._own[who] = max(0, self._own[who] - 1)

    def _advance_window(self) -> None:
        if (window := int(time.time() // self._seconds)) != self._window:
            self._window, self._own, self._others, self._heavy = window, Counter(), {}, set()

    def _prefix(self) -> str:
        self._advance_window()
        return f"{self._name} {self._window} "


class StreamLimit(_Limit):
    def __init__(self, most: int, name: str = "streams") -> None:
        super().__init__(name, most, _POSTED_SECONDS)

    def acquire(self, who: str) -> None:
        if self._use(who) > self._most:
            self.release(who)
            raise self._refusal()

    def _refusal(self) -> Refusal:
        message = f"You have {self._most} streams open. Close some, or put your games on one Play stream."
        return Refusal(Reason.TOO_MANY_STREAMS, message)

    def release(self, who: str) -> None:
        self._own[who] -= 1
        if not self._own[who]:
            del self._own[who]

    @contextmanager
    def held(self, who: str) -> Iterator[None]:
        self.acquire(who)
        try:
            yield
        finally:
            self.release(who)


class AddressStreamLimit(StreamLimit):
    """Limits one kind of stream by address."""

    def _refusal(self) -> Refusal:
        message = f"This address has {self._most:,} {self._name} open. Try again when one has ended."
        return try_later(Reason.TOO_MANY_CONNECTIONS, message, 1)
