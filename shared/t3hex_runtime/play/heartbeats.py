"""The pace of the heartbeats that show a move's route to be working, and the games' time as other services know it."""

import time

from t3hex.log.events import Instant
from t3hex_runtime import wall_clock

HEARTBEAT_SECONDS = 0.1

_READING_MS = 5_000


def ticks() -> float:
    """Milliseconds on this process's monotonic clock."""
    return time.monotonic() * 1000


class GameClock:
    """The time that deadlines are judged by. Until `game` has been heard from, it is this machine's."""

    def __init__(self) -> None:
        self._offset = wall_clock.now() - ticks()
        self._read_at = -float("inf")

    def now(self) -> Instant:
        return Instant(int(ticks() + self._offset))

    def set(self, time_ms: int) -> None:
        """A reading can only be late, so the most advanced of the recent ones is the best."""
        now = ticks()
        if time_ms - now > self._offset or now - self._read_at > _READING_MS:
            self._offset, self._read_at = time_ms - now, now
