"""Bounds how much work may be under way or waiting, for one player and in all."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from t3hex.refusals import Reason, try_later
from t3hex_bot.fair_queue import Asker
from t3hex_runtime.limits.admission import overloaded

_MOST_FOR_ONE_PLAYER = 2


class Places:
    def __init__(self, count: int, work: str) -> None:
        """`work` names what holds a place, in the plural."""
        self._count = count
        self._work = work
        self._present: Counter[Asker] = Counter()

    @property
    def taken(self) -> int:
        return self._present.total()

    @contextmanager
    def held_by(self, asker: Asker) -> Iterator[None]:
        """When all are taken, an address that has less than an equal share of them is still admitted."""
        present = list(self._present.elements())
        if sum(each.player_id == asker.player_id for each in present) >= _MOST_FOR_ONE_PLAYER:
            message = f"You have {_MOST_FOR_ONE_PLAYER} {self._work} under way. Wait for one."
            raise try_later(Reason.RATE_LIMITED, message, 1)
        addresses = [each.address for each in present]
        share = self._count // len({asker.address, *addresses})
        if len(present) >= self._count and addresses.count(asker.address) >= share:
            raise overloaded()
        self._present[asker] += 1
        try:
            yield
        finally:
            self._present -= Counter([asker])
