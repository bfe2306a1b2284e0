"""`t3hex match` and `t3hex gtp`, as real processes."""

import json
import shlex
import signal

import pytest

from t3hex import T3
from t3hex.records import read_records
from tests.support.bots import engine_program
from tests.support.commands import T3HEX, next_object


def engine(habit="plain"):
    return shlex.join(engine_program(habit))


@pytest.fixture
def match(shell, tmp_path):
    def arguments(first, second, *options):
        return "match", first, second, "--size", 4, "--sgf", tmp_path / "games", *options

    async def run(*given):
        return await shell().run(*arguments(*given))

    run.arguments = arguments
    return run


def saved(tmp_path):
    return [record for file in sorted(tmp_path.glob("games/*")) for record in read_records(file.read_bytes())]


async def test_zen_with_the_swap_wins_after_every_opening_and_each_game_is_saved(match, tmp_path):
    zen = shlex.join([T3HEX, "gtp", "--seconds", "5"])
    result = await match(zen, engine(), "--every-opening", "--side", "t3rminators", "--swap", "--json")
    *games, total = result.objects
    assert [game["opening"] for game in games] == [[cell] for cell in T3.start(4).board.cells]
    assert {game["moves"][0] for game in games if "swap" in game["moves"]} == {"d1", "c2", "b3", "a4"}
    assert (result.status, total["score"], total["interval"]) == (0, 1, [0.8064, 1])
    assert {(game["winner"], game["winning_engine"]) for game in games} == {("t3rminators", "first")}
    assert total["first"]["wins_as"] == {"soldiers": 0, "t3rminators": 16}
    assert 0 < total["first"]["mean_seconds"] <= total["first"]["longest_seconds"]
    assert [(list(record.position.moves), record.names) for record in saved(tmp_path)] == [
        (game["moves"], ("plain", "Zen Master")) for game in games
    ]


async def test_an_engine_that_leaves_the_stone_in_place_when_it_swaps_is_put_right(match):
    result = await match(engine(), engine(), "--every-opening", "--swap", "--jobs", 3, "--json")
    *games, total = result.objects
    assert sorted(game["game"] for game in games) == list(range(1, 33))
    assert {(game["moves"][1], game["reason"]) for game in games} == {("swap", "chain")}
    assert total["score"] == 0.5


async def test_random_openings_leave_room_for_the_swap_when_it_is_on(match):
    *games, _ = (await match(engine(), engine(), "--swap", "--games", 2, "--json")).objects
    assert [game["moves"][1] for game in games] == ["swap", "swap"]


@pytest.mark.parametrize(
    ("habit", "fault"),
    [
        ("crash", "exited with status 1 at 'genmove white', after saying 'out of cheese'"),
        ("hang", "did not answer 'genmove white' within 3 s"),
        ("refuse", "refused 'genmove white': 'no idea'"),
        ("occupied", "made an illegal move: a1 is already taken"),
        ("babble", "made an illegal move: 'hello' is not a move"),
        ("cheat", "swapped, and this match has no swap"),
    ],
)
async def test_an_engine_at_fault_forfeits_and_is_started_again_for_the_next_game(
    match, tmp_path, habit, fault
):
    timeout = 3 if habit == "hang" else 60
    options = "--every-opening", "--side", "soldiers", "--games", 2, "--timeout", timeout, "--json"
    *games, total = (await match(engine(), engine(), "--second-setup", f"become {habit}", *options)).objects
    assert games[0]["fault"].startswith(fault)
    assert games[1]["fault"][:20] == fault[:20]
    assert (total["first"]["wins"], total["first"]["forfeits"], total["second"]["forfeits"]) == (2, 0, 2)
    assert [record.outcome.winner for record in saved(tmp_path)] == [0, 0]


async def test_people_are_shown_each_game_and_then_the_score(match):
    result = await match(engine(), engine("resign"), "--games", 4, "--seed", 1)
    assert "[4/4] 4-0  Game 4" in result.err
    assert "resign resigned" in result.err
    assert "plain (first) won 4 of 4: 100.0%, with a 95% confidence interval of 34.2% to 100.0%" in result.out


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_an_interrupted_match_keeps_its_games_and_reports_their_score(match, shell, tmp_path, stop):
    async with shell().start(*match.arguments(engine("hang-as-white"), engine(), "--json")) as process:
        await next_object(process)
        assert len(saved(tmp_path)) == 1
        process.send_signal(stop)
        out, err = await process.communicate()
    total = json.loads(out)
    assert (process.returncode, total["games"], total["planned"], err.count(b"\n")) == (130, 1, 20, 1)


@pytest.mark.parametrize(
    ("second", "options", "complaint"),
    [
        ("no-such-engine", (), "'no-such-engine' cannot be started: No such file"),
        ("", (), "cannot be started"),
        ("engine 'unclosed", (), "No closing quotation"),
        ("true", (), "exited with status 0 at 'name'"),
        (engine(), ("--second-setup", "fly high"), "refused 'fly high': 'unknown command'"),
        (engine(), ("--first-setup", "name\nname"), "one GTP command"),
        (engine(), ("--every-opening", "--seed", 1), "--every-opening goes with neither"),
        (engine(), ("--swap", "--opening-moves", 2), "--swap needs --opening-moves 0 or 1"),
        (engine(), ("--timeout", "nan"), "not a number"),
    ],
)
async def test_a_match_that_cannot_begin_says_why(match, tmp_path, second, options, complaint):
    result = await match(engine(), second, *options)
    assert (result.status, result.out, saved(tmp_path)) == (2, "", [])
    assert complaint in result.err


async def test_a_match_does_not_overwrite_another(match):
    results = [await match(engine(), engine(), "--games", 1) for _ in range(2)]
    assert [result.status for result in results] == [0, 2]
    assert "another match's games" in results[1].err


async def test_gtp_answers_each_command_before_it_is_sent_the_next_even_one_that_is_not_text(shell):
    async with shell().start("gtp", "--level", "calm") as process:
        for command, response in ((b"1 name", b"=1 Zen Calm"), (b"\xff\xfe", b"? unknown command")):
            process.stdin.write(command + b"\n")
            assert await process.stdout.readuntil(b"\n\n") == response + b"\n\n"
        process.stdin.close()
        assert await process.wait() == 0
