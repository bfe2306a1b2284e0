"""A queue that serves addresses in turn, and each address's players in turn."""

import asyncio
import time
from collections import Counter, OrderedDict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple


class Asker(NamedTuple):
    address: str
    player_id: str


class FairQueue:
    """Lets `places` jobs run at once.

    The addresses share each round of `round_seconds` equally, so many short jobs count as one long one.
    """

    def __init__(self, places: int, round_seconds: float = 0) -> None:
        self._free = places
        self._round_seconds = round_seconds
        self._waiting: OrderedDict[str, OrderedDict[str, deque[asyncio.Event]]] = OrderedDict()
        self._spent = 0.0  # By the address at the front, since it came there.
        self._jobs: dict[str, Counter[str]] = {}

    def share(self, asker: Asker) -> float:
        """Returns the part of all the time that is due to one of the asker's jobs. Any thread may call it."""
        players = self._jobs.get(asker.address, Counter())
        return 1 / max(1, len(self._jobs) * len(players) * players[asker.player_id])

    @asynccontextmanager
    async def place(self, asker: Asker) -> AsyncIterator[None]:
        address, player_id = asker
        called = asyncio.Event()
        jobs = self._jobs.setdefault(address, Counter())
        jobs[player_id] += 1
        self._waiting.setdefault(address, OrderedDict()).setdefault(player_id, deque()).append(called)
        self._call_next()
        began = None
        try:
            await called.wait()
            began = time.monotonic()
            yield
        finally:
            if called.is_set():
                self._free += 1
                self._charge(address, time.monotonic() - began if began else 0)
            else:
                self._remove(asker, called)
            jobs[player_id] -= 1
            if not jobs[player_id]:
                del jobs[player_id]
            if not jobs:
                del self._jobs[address]
            self._call_next()

    def _call_next(self) -> None:
        if self._free and self._waiting:
            address, players = next(iter(self._waiting.items()))
            player_id, (called, *_) = next(iter(players.items()))
            players.move_to_end(player_id)
            self._remove(Asker(address, player_id), called)
            self._free -= 1
            called.set()

    def _charge(self, address: str, seconds: float) -> None:
        if address == next(iter(self._waiting), None):
            self._spent += seconds
            if self._spent >= self._round_seconds / len(self._waiting):
                self._waiting.move_to_end(address)
                self._spent = 0

    def _remove(self, asker: Asker, called: asyncio.Event) -> None:
        players = self._waiting[asker.address]
        players[asker.player_id].remove(called)
        if not players[asker.player_id]:
            del players[asker.player_id]
        if not players:
            del self._waiting[asker.address]
            self._spent = 0
