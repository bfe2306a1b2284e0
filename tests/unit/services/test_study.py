"""How analysis shares a bot with Zen's moves and with other players, on a clock that the test turns."""

import asyncio
import threading
from contextlib import aclosing

import pytest

from t3hex import T3, Zen
from t3hex.analysis import Analysis, Outlook
from t3hex.records import Record
from t3hex.v1.bot_pb2 import GameRecord
from t3hex_bot import boards, study, thinker
from t3hex_bot.fair_queue import Asker
from tests.support.calls import outcome_of, refused
from tests.support.stacks import eventually

EVEN = Outlook(0.5, False)


class Bench:
    """Stands in for the engine, which thinks for as long as it is let, and for the clock."""

    def __init__(self):
        self.time = self.looks = self.clock_reads = 0
        self.begun, self.ended = [], []
        self.zen = thinker.Thinker(1, 1000, lambda: 0)
        self.study = study.Study(self.zen.idle, 3, self.now)
        self.zen_may_move = threading.Event()

    def now(self):
        self.clock_reads += 1
        return self.time

    def analyse(self, position, keep_thinking, including=None):
        self.begun.append(position)
        while keep_thinking():
            self.looks += 1
            threading.Event().wait(0.001)
        self.ended.append(position)
        return Analysis(EVEN, {including or "a1": EVEN})

    def ask(self, player="ann", address="school"):
        return asyncio.create_task(self.study.analyse(Asker(address, player), T3.start(), 100))

    async def give_zen_a_turn(self):
        turn = asyncio.create_task(self.zen.choose(Asker("home", "di"), T3.start(), Zen.MASTER, 60_000))
        await asyncio.sleep(0)
        return turn

    async def let_the_thread_run(self):
        reads = self.clock_reads
        await eventually(lambda: self.clock_reads > reads + 6)


@pytest.fixture
async def bench(monkeypatch):
    bench = Bench()
    monkeypatch.setattr(study, "Analyst", lambda seed: bench)
    monkeypatch.setattr(thinker, "choose_move", lambda *_, **__: bench.zen_may_move.wait() and "a1")
    yield bench
    bench.zen_may_move.set()
    bench.time += 1000


async def test_analysis_stands_still_while_zen_has_a_turn_and_loses_none_of_its_time(bench):
    asked = bench.ask()
    await eventually(lambda: bench.looks)
    turn = await bench.give_zen_a_turn()
    await bench.let_the_thread_run()
    looks = bench.looks
    await bench.let_the_thread_run()
    assert bench.looks == looks

    bench.time += 5000
    await bench.let_the_thread_run()
    bench.zen_may_move.set()
    assert await turn == "a1"
    await eventually(lambda: bench.looks > looks)
    bench.time += 100
    assert (await asked).outlook == EVEN


async def test_analysis_that_zen_leaves_no_room_for_is_refused_without_having_begun(bench):
    await bench.give_zen_a_turn()
    asked = bench.ask()
    await bench.let_the_thread_run()
    bench.time += 11_000
    assert (await outcome_of(asked), bench.begun) == ("OVERLOADED", [])


async def test_the_thinking_stops_and_the_place_is_freed_when_the_caller_goes(bench):
    thinking, waiting = bench.ask(), bench.ask()
    await eventually(lambda: bench.looks)
    waiting.cancel()
    await asyncio.wait([waiting])
    thinking.cancel()
    await eventually(lambda: bench.ended)
    assert (len(bench.begun), list((await bench.study.measure()).values())) == (1, [0])


async def test_one_player_cannot_fill_the_queue_and_a_full_queue_refuses(bench):
    held = [bench.ask("ann"), bench.ask("ann")]
    with refused("RATE_LIMITED"):
        await bench.ask("ann")
    held.append(bench.ask("bob"))
    with refused("OVERLOADED"):
        await bench.ask("cy")
    for task in held:
        task.cancel()


async def test_a_position_is_fitted_in_between_the_moves_of_a_review_which_go_from_last_to_first(bench):
    async def review():
        record = Record(T3.start(4).play("a1", "a2", "a3"))
        async with aclosing(bench.study.review(Asker("school", "bob"), record, 100)) as updates:
            return [update async for update in updates]

    reviewing = asyncio.create_task(review())
    await eventually(lambda: bench.begun)
    asked = bench.ask()
    for begun in range(1, 5):
        await eventually(lambda begun=begun: len(bench.begun) == begun)
        await bench.let_the_thread_run()
        bench.time += 100
    await asked
    assert (await reviewing)[:-1] == [0, 1, 2, 3]
    assert [(each.size, len(each.moves)) for each in bench.begun] == [(4, 2), (6, 0), (4, 1), (4, 0)]


async def test_promise_10_an_address_that_fills_the_queue_neither_keeps_another_out_nor_goes_first(bench):
    held = [bench.ask(guest) for guest in ("ann", "bob", "cy")]
    await eventually(lambda: bench.begun)
    honest = bench.ask("di", "home")
    with refused("OVERLOADED"):
        await bench.ask("ed")
    for begun in (1, 2):
        await eventually(lambda begun=begun: len(bench.begun) == begun)
        await bench.let_the_thread_run()
        bench.time += 100
    assert (await honest).outlook == EVEN
    assert [task.done() for task in held] == [True, False, False]
    for task in held:
        task.cancel()


async def test_verdicts_moves_and_files_for_the_analysis_board_share_the_queue_with_analyses(bench):
    held, ann = [bench.ask("ann"), bench.ask("ann")], Asker("school", "ann")
    await eventually(lambda: bench.begun)
    for asking in (
        bench.study.survey(ann, T3.start(), 100),
        bench.study.choose(ann, T3.start(), Zen.MASTER, 100),
        bench.study.do(ann, lambda _: boards.games_in(b"a1", 4)),
    ):
        with refused("RATE_LIMITED"):
            await asking
    for task in held:
        task.cancel()


async def test_replays_are_shared_out_among_players_and_addresses_as_analyses_are():
    replays, record = boards.Replays(3), GameRecord(moves=["c3", "swap"])
    askers = [*(Asker("school", name) for name in ("ann", "ann", "ann", "bob", "cy")), Asker("home", "di")]
    answers = await asyncio.gather(*(outcome_of(replays.replay(asker, record)) for asker in askers))
    assert [each if isinstance(each, str) else len(each.steps) for each in answers] == [
        3,
        3,
        "RATE_LIMITED",
        3,
        "OVERLOADED",
        3,
    ]
