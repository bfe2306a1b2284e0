"""Runs Python's cycle collector in short, frequent pauses.

By default the collector runs when the number of objects grows. A busy server only replaces its objects, so young
ones pile up until one collection stops every game for a fifth of a second. So a timer runs it instead.
"""

import asyncio
import gc
import sys
import time
from collections.abc import Sized

_AIMED_PAUSE_SECONDS = 0.002
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.05, 4
_WEIGH_SECONDS = 30
# Old cycles are few, and a full collection is a long pause on a busy server. So it runs only when the heap per
# open stream has grown by this factor, which is usually after the load has gone.
_GROWTH = 2
_STREAMS_AT_REST = 1_000  # An idle service's heap is about the size of this many streams.


async def collect_garbage(streams: Sized) -> None:
    gc.freeze()  # The collector never scans the objects made at start-up.
    gc.disable()
    try:
        await asyncio.gather(_collect_young(), _collect_all(streams))
    finally:
        gc.enable()


async def _collect_young() -> None:
    interval = _SHORTEST_SECONDS
    while True:
        await asyncio.sleep(interval)
        began = time.perf_counter()
        gc.collect(1)
        interval *= _AIMED_PAUSE_SECONDS / (time.perf_counter() - began)
        interval = min(max(interval, _SHORTEST_SECONDS), _LONGEST_SECONDS)


async def _collect_all(streams: Sized) -> None:
    def weight() -> float:
        return sys.getallocatedblocks() / (_STREAMS_AT_REST + len(streams))

    when_clean = weight()
    while True:
        await asyncio.sleep(_WEIGH_SECONDS)
        if weight() > _GROWTH * when_clean:
            gc.collect()
            when_clean = weight()
