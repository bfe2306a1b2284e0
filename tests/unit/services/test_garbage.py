import asyncio
import gc
import sys
import weakref

import pytest

from t3hex_runtime import garbage
from tests.support.stacks import eventually


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
async def streams(monkeypatch):
    monkeypatch.setattr(garbage, "_WEIGH_SECONDS", 0.01)
    monkeypatch.setattr(garbage, "_LONGEST_SECONDS", 0.05)
    task = asyncio.create_task(garbage.collect_garbage(streams := []))
    await asyncio.sleep(0.01)
    yield streams
    task.cancel()
    await asyncio.wait([task])
    gc.unfreeze()


async def collected_twice():
    for _ in range(2):
        young = weakref.ref(Cycle())
        await eventually(lambda young=young: young() is None)


async def test_young_cycles_are_freed_soon_and_old_ones_when_the_heap_has_outgrown_the_load(streams):
    kept = Cycle()
    old = weakref.ref(kept)
    await collected_twice()
    del kept
    streams += [None] * 3_000
    ballast = [object() for _ in range(2 * sys.getallocatedblocks())]
    await collected_twice()
    assert old() is not None
    streams.clear()
    await eventually(lambda: ballast and old() is None)
