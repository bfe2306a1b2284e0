"""`t3hex load`."""

import time

from t3hex_cli.load.tally import STALL_SECONDS, STALLED, Tally


async def test_load_reports_the_moves_that_were_played(stack, shell):
    [(before,)] = await stack.sql("SELECT count(*) FROM game.events")
    result = await shell(stack).run("load", "--games", "3", "--seconds", "3", "--size", "6", "--json")
    [summary], [(after,)] = result.objects, await stack.sql("SELECT count(*) FROM game.events")
    assert 0 < summary["moves"] < after - before
    assert 0 < summary["p50_ms"] <= summary["p99_ms"] <= summary["slowest_ms"]
    stalled = summary["slowest_ms"] >= STALL_SECONDS * 1000
    assert (set(summary["errors"]), result.status) == (({STALLED}, 1) if stalled else (set(), 0))


def test_a_move_that_arrives_very_late_or_never_is_an_error():
    tally = Tally()
    for move, age in (("prompt", 0), ("late", 60), ("lost", 60)):
        tally.sent(move, time.monotonic() - age)
    tally.seen("prompt")
    tally.seen("late")
    assert tally.summary()["errors"] == {"STALLED": 2}


async def test_load_refuses_a_board_on_which_people_cannot_play(shell):
    result = await shell().run("load", "--size", "4")
    assert (result.status, "only against Zen" in result.err) == (2, True)
