"""The real time, which each service's wiring hands to whatever needs it."""

import time

from t3hex.log.events import Instant


def now() -> Instant:
    return Instant(time.time_ns() // 1_000_000)
