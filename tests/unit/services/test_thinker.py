import asyncio
import threading

from t3hex import T3, Zen
from t3hex_bot import thinker
from t3hex_bot.fair_queue import Asker, FairQueue

ANN = Asker("home", "ann")


async def time_thought(monkeypatch, deadlines, askers=None):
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
    turns = zip(askers or [ANN] * len(deadlines), deadlines, strict=True)
    moves = asyncio.gather(
        *(zen.choose(asker, T3.start(), Zen.MASTER, deadline) for asker, deadline in turns)
    )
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


async def test_promise_10_a_crowd_at_one_address_leaves_another_address_half_of_zens_time(monkeypatch):
    crowd = [Asker("crowd", f"guest {number % 10}") for number in range(100)]
    assert (await time_thought(monkeypatch, [60_000] * 101, [ANN, *crowd]))[0] == 500


async def test_promise_10_analysis_stops_giving_way_to_an_address_that_keeps_zen_busy(monkeypatch):
    clock, idle = [0], []

    def engine(*_, **__):
        clock[0] += 1000
        idle.append(zen.idle.is_set())
        return "a1"

    monkeypatch.setattr(thinker, "choose_move", engine)
    zen = thinker.Thinker(1, 1000, lambda: clock[0])
    for asker in [Asker("crowd", "guest")] * 6 + [ANN]:
        await zen.choose(asker, T3.start(), Zen.MASTER, 60_000)
    assert idle == [False] * 4 + [True] * 2 + [False]


async def order_served(queue, askers, *, leaving=()):
    served = []

    async def job(asker):
        async with queue.place(Asker(*asker)):
            served.append(asker)

    async with queue.place(Asker("first", "first")):
        jobs = [asyncio.create_task(job(asker)) for asker in askers.split()]
        await asyncio.sleep(0)
    for number in leaving:
        jobs[number].cancel()
    await asyncio.wait(jobs)
    return " ".join(served)


async def test_the_queue_serves_addresses_in_turn_and_then_their_players():
    assert await order_served(FairQueue(1), "Aa Aa Aa Ab Bc Bc") == "Aa Bc Ab Bc Aa Aa"


async def test_an_address_keeps_its_turn_until_it_has_had_its_share_of_the_round():
    assert await order_served(FairQueue(1, 3600), "Aa Aa Bc Ab") == "Aa Ab Aa Bc"


async def test_a_job_that_is_cancelled_before_or_as_it_is_called_frees_its_place():
    assert await order_served(FairQueue(1), "Aa Bb Cc", leaving=(0, 1)) == "Cc"
