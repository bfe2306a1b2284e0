"""The seeks whose callers wait on this replica: renews their leases, pairs their pools, and reports each result.

One replica at a time pairs a pool, so the work does not grow with the number of replicas.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from t3hex.refusals import Refusal
from t3hex_matchmaker.fair_play.conduct import Conduct
from t3hex_matchmaker.fair_play.seats import Seats
from t3hex_matchmaker.pairing import pair_up
from t3hex_matchmaker.seeks import Seek
from t3hex_matchmaker.store import Store
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.play.router import Router

_ROUND_SECONDS = 0.2
_SHORTEST_PAUSE = 0.02


class Lobby:
    def __init__(
        self, store: Store, seats: Seats, conduct: Conduct, router: Router, require_disk: Callable[[], None]
    ) -> None:
        self._seats = seats
        self._conduct = conduct
        self._require_disk = require_disk
        self._router = router
        self._store = store
        self._callers: dict[str, set[asyncio.Future[Seek]]] = {}
        self._name = secrets.token_hex(8)
        self._pools: Counter[str] = Counter()
        self._held: list[str] = []
        self._gone: set[str] = set()
        self._wake = asyncio.Event()

    @contextmanager
    def waiting(self, seek: Seek) -> Iterator[asyncio.Future[Seek]]:
        """Keeps the seek's lease renewed while the block lasts. The future gets the seek once it is settled."""
        settled: asyncio.Future[Seek] = asyncio.get_running_loop().create_future()
        seek_id, pools = seek.seek_id, Counter(seek.pools if seek.code is None else ())
        self._pools += pools
        callers = self._callers.setdefault(seek_id, set())
        callers.add(settled)
        self._wake.set()
        try:
            yield settled
        finally:
            if not settled.cancel() and not settled.cancelled():
                settled.exception()  # Or asyncio would log a refusal that its caller had left before reading.
            callers.remove(settled)
            self._pools -= pools
            if not callers:
                del self._callers[seek_id]
                self._gone.add(seek_id)
                self._wake.set()

    async def run(self) -> None:
        await forever(self._round, pause=_SHORTEST_PAUSE)

    def _end_all(self, refusal: Refusal) -> None:
        """No opponent can come while new seeks are refused, so those that wait are told why."""
        for callers in self._callers.values():
            for settled in callers:
                if not settled.done():
                    settled.set_exception(Refusal(refusal.reason, refusal.message))

    async def _round(self) -> None:
        await wait_and_clear(self._wake, _ROUND_SECONDS if self._callers else None)
        try:
            self._require_disk()
        except Refusal as refusal:
            self._end_all(refusal)
        gone, self._gone = self._gone, set()
        await self._store.renew_leases(self._callers, gone)
        # Don't match while `game` is down or overloaded: a player might leave before the game could start.
        wanted = list(self._pools) if self._router.ready and not self._router.overloaded() else []
        if wanted or self._held:
            self._held = await self._store.hold_pools(self._name, wanted)
        if self._held:
            await self._match()
        if not self._callers:
            return
        for seek in await self._store.settled(self._callers):
            for settled in self._callers.get(seek.seek_id, ()):
                if not settled.done():
                    settled.set_result(seek)

    async def _match(self) -> None:
        if len(seeks := await self._store.pairable(self._held)) < 2:
            return
        trials = await self._seats.on_trial() if self._conduct.minds_no_shows else None
        pairs = pair_up(seeks, max(seek.seen_time for seek in seeks), trials)
        if pairs:
            records = await self._seats.records(
                [seek.player_id for pair in pairs for seek in (pair.first, pair.second)]
            )
            present = [
                pair for pair in pairs if self._gone.isdisjoint((pair.first.seek_id, pair.second.seek_id))
            ]
            await self._store.match(present, records)
            self._conduct.matched.set()
