"""The results of a load test: its moves, how long each took to reach the opponent, and its errors."""

import math
import time
from array import array
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypedDict

STALLED = "STALLED"
"""The error for a move that took STALL_SECONDS or more. The client retries, so an outage shows as no refusal."""
STALL_SECONDS = 2


class Summary(TypedDict):
    seconds: float
    moves: int
    games: int
    moves_per_second: float
    p50_ms: float | None
    p99_ms: float | None
    slowest_ms: float | None
    errors: dict[str, int]


class Tally:
    def __init__(self) -> None:
        self._on_the_way: dict[Hashable, float] = {}
        self.errors: Counter[str] = Counter()
        self.restart()

    @property
    def moves(self) -> int:
        return len(self._latencies)

    def restart(self) -> None:
        """Forgets all but the errors, and the moves that are still on their way."""
        self.games = 0
        self._latencies = array("d")
        self._began = time.monotonic()

    def sent(self, move: Hashable, due: float) -> None:
        """Starts timing a move from when it was due, so that a stall also counts against the moves that it delayed."""
        self._on_the_way[move] = due

    def seen(self, move: Hashable) -> None:
        if (due := self._on_the_way.pop(move, None)) is not None:
            self._latencies.append(time.monotonic() - due)

    def refused(self, move: Hashable) -> None:
        self._on_the_way.pop(move, None)

    def summary(self) -> Summary:
        """Summarizes the run. A move that has not arrived counts with the time that it has taken so far."""
        now, moves = time.monotonic(), self.moves
        taken = sorted([*self._latencies, *(now - due for due in self._on_the_way.values())])
        return Summary(
            seconds=round(now - self._began, 3),
            moves=moves,
            games=self.games,
            moves_per_second=round(moves / (now - self._began), 1),
            p50_ms=_milliseconds(taken, 0.5),
            p99_ms=_milliseconds(taken, 0.99),
            slowest_ms=_milliseconds(taken, 1),
            errors=dict(self.errors + Counter(STALLED for each in taken if each >= STALL_SECONDS)),
        )


def _milliseconds(in_order: Sequence[float], share: float) -> float | None:
    return round(in_order[math.ceil(share * len(in_order)) - 1] * 1000, 3) if in_order else None
