import asyncio
import threading

from t3hex import T3, Zen
from t3hex_bot import thinker


async def time_thought(monkeypatch, deadlines):
    """Each game's thinking time, on a clock that ticks once each time the engine asks."""
    clock, spent, all_queued = [0], [], threading.Event()

    def engine(position, level, *, seed, keep_thinking):
        all_queued.wait()
        start = clock[0]
        while keep_thinking():
            clock[0] += 1
        spent.append(clock[0] - start)
        return "a1"

    monkeypatch.setattr(thinker, "choose_move", engine)
    zen = thinker.Thinker(1, 1000, lambda: clock[0])
    moves = asyncio.gather(*(zen.choose(T3.start(), Zen.MASTER, deadline) for deadline in deadlines))
    await asyncio.sleep(0)  # The loop runs on while the engine is busy.
    all_queued.set()
    await moves
    return spent


async def test_with_one_game_zen_takes_its_whole_time(monkeypatch):
    assert await time_thought(monkeypatch, [60_000]) == [1000]


async def test_under_load_zen_thinks_less_rather_than_losing_on_time(monkeypatch):
    assert sum(await time_thought(monkeypatch, [2_000] * 200)) < 2_000


async def test_zen_hurries_for_the_sake_of_a_nearer_deadline_further_back_in_the_queue(monkeypatch):
    assert sum(await time_thought(monkeypatch, [60_000, 60_000, 200])) < 200
