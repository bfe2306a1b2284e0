"""`t3hex load`."""

import time

import pytest

from t3hex_cli.load.tally import STALL_SECONDS, STALLED, Tally


@pytest.mark.parametrize("web", [False, True])
async def test_load_reports_the_moves_that_were_played(stack, shell, web):
    options = ["--web", stack.web_url] * web
    [(before,)] = await stack.sql("SELECT count(*) FROM game.events")
    result = await shell(stack).run(
        "load", "--games", "3", "--seconds", "6", "--size", "6", "--json", *options
    )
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
    assert (result.status, "on 5 × 5 to 19 × 19, not 4 × 4" in result.err) == (2, True)


async def test_load_that_cannot_start_its_games_says_so_shows_its_progress_and_still_ends(stack, shell):
    async with stack.without("matchmaker"):
        result = await shell(stack).run("load", "--games", "3", "--seconds", "1", "--json")
    assert (result.status, result.objects[0]["errors"]["NOT_STARTED"]) == (1, 3)
    assert "0 of 3 games started" in result.err


@pytest.mark.parametrize(
    ("web", "message"), [("http://127.0.0.1:1", "No t3hex server"), ("a:1", "like http://")]
)
async def test_load_names_a_wrong_web_address(stack, shell, web, message):
    result = await shell(stack).run("load", "--web", web)
    assert (result.status > 1, message in result.err) == (True, True), result
