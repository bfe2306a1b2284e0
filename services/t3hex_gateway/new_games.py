"""Refuses a new game at once, rather than let it queue.

gRPC hands a busy service one call at a time, so the service cannot see how many wait for it. The gateway can.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from t3hex_runtime.limits.admission import Admission, overloaded

THIS_GATEWAY = "ipv4:127.0.0.1:0"

_MOST, _MOST_FOR_AN_ADDRESS = 128, 32
_RETRY_SECONDS = 0.25


class NewGames:
    """Counts the calls to one service that lead to a new game, and have had no answer yet."""

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._unanswered: Counter[str] = Counter()

    @contextmanager
    def until_answered(self, forwarded_for: str) -> Iterator[None]:
        self._admission.shed_new_game()
        address = self._admission.address(THIS_GATEWAY, forwarded_for)
        if self._unanswered.total() >= _MOST or self._unanswered[address] >= _MOST_FOR_AN_ADDRESS:
            raise overloaded(_RETRY_SECONDS)
        self._unanswered[address] += 1
        try:
            yield
        finally:
            self._unanswered -= Counter([address])
