"""A player's commands, run as a player or a script would run them."""

import asyncio
import re
import sys
from subprocess import PIPE

import pytest

from tests.support.calls import challenged
from tests.support.commands import next_object, send
from tests.support.games import REPOSITORY, T3RMINATORS_WIN


async def test_two_scripts_play_a_rated_game_with_a_swap_and_see_their_ratings(stack, shell):
    users = shell(stack, "one"), shell(stack, "two")
    command = ("play", "--size", 6, "--vs", "player", "--minutes", 10, "--json")
    async with users[0].start(*command) as one, users[1].start(*command) as two:
        starts = [await next_object(process) for process in (one, two)]
        sides = {start["you"]: process for start, process in zip(starts, (one, two), strict=True)}
        assert starts[0] | {"you": None, "game_id": None} == {
            "game_id": None, "variant": "t3", "size": 6, "you": None, "moves": [], "to_move": "soldiers",
            "status": "playing", "winner": None, "reason": None,
        }  # fmt: skip
        for side, line, reason in (("t3rminators", "a1", "NOT_YOUR_TURN"), ("soldiers", "zz", "BAD_MOVE")):
            send(sides[side], line)
            assert (await next_object(sides[side]))["error"] == reason
        for ply, move in enumerate(T3RMINATORS_WIN, 1):
            send(sides[("t3rminators", "soldiers")[ply % 2]], f" {move.upper()}\r")
            states = [await next_object(process) for process in (one, two)]
            assert [state["moves"] for state in states] == [T3RMINATORS_WIN[:ply]] * 2
        assert [(await process.stdout.read(), await process.wait()) for process in (one, two)] == [
            (b"", 0)
        ] * 2
    last = states[0]
    assert (last["status"], last["winner"], last["reason"], last["to_move"]) == (
        "finished",
        "t3rminators",
        "chain",
        None,
    )

    async with stack.operator() as operator:
        await operator.catch_up_ratings()
    for user, start in zip(users, starts, strict=True):
        rating = 1006 if start["you"] == "t3rminators" else 997
        assert (await user.succeed("rating", "--json")).objects == [{"6": rating, "8": 1000}]
    assert (await users[0].succeed("rating", "--size", 8, "--json")).objects == [{"8": 1000}]
    assert last["game_id"] in (await users[0].succeed("rating", "--history")).out
    assert (await users[0].succeed("leaderboard", "--limit", 1)).out.count("you") == 1
    assert (await users[0].succeed("games", "--json")).objects == [last]
    assert "t3rminators won (chain)" in (await users[0].succeed("games")).out


async def test_a_game_against_zen_is_rejoined_after_a_kill_and_resigned(stack, shell):
    user = shell(stack)
    async with user.start("play", "--variant", "dice", "--vs", "calm", "--side", "blue", "--json") as process:
        while (state := await next_object(process))["to_move"] != "blue":
            pass
        assert state["rolls"][0][0].keys() == {"red", "blue"}
        send(process, "d4")
        assert (await next_object(process))["error"] == "CENTRE_NOT_WINNING"
    rejoined = await user.succeed("play", "--resume", state["game_id"], "--json", typed="resign")
    assert rejoined.objects == [state, state | {"to_move": None, "status": "aborted", "reason": "resign"}]
    stranger = await shell(stack, "other").run("play", "--resume", state["game_id"], "--json")
    assert (stranger.status, stranger.objects[0]["error"]) == (2, "NOT_A_PLAYER")


async def test_a_person_plays_zen_master_on_a_drawn_board_with_no_colour(stack, shell):
    cells = "\n".join(f"{column}{row}" for row in "1234" for column in "abcd")
    out = (
        await shell(stack).succeed(
            "play", "--size", 4, "--vs", "master", "--side", "soldiers", typed=f"q9\nresing\n{cells}"
        )
    ).out
    assert "You play Soldiers, and join top and bottom." in out
    assert "q9 is off the board" in out
    assert "'resing' is not a move.\nType a cell such as b2, resign, or quit" in out
    assert re.search(r"\[T\].*T3rminators won with the chain .* You lose\.\n$", out, re.DOTALL)
    assert "\x1b" not in out


async def test_friends_play_by_challenge_while_a_third_watches_and_then_have_a_rematch(stack, shell):
    host, friend = shell(stack, "host"), shell(stack, "friend")
    async with host.start("challenge", "--size", 8, "--json") as hosting:
        async with friend.start("accept", (await next_object(hosting))["code"], "--json") as accepting:
            game_id = (await next_object(accepting))["game_id"]
            async with shell(stack).start("watch", game_id, "--json") as watching:
                assert (await next_object(watching))["you"] is None
                send(hosting, "resign")
                assert (await next_object(watching))["status"] == "aborted"
        assert await hosting.wait() == 0
    results = await asyncio.gather(
        *(user.succeed("rematch", game_id, "--json", typed="resign") for user in (host, friend))
    )
    assert len({game_id, *(result.objects[0]["game_id"] for result in results)}) == 2


async def test_a_guest_registers_signs_in_elsewhere_and_signs_out(stack, shell):
    here, there = shell(stack, "here"), shell(stack, "there")
    [guest] = (await here.succeed("whoami", "--json")).objects
    await here.succeed("register", "Grace", typed="a long password\n")
    assert (await there.run("sign-in", "grace", typed="wrong password\n")).status == 2
    await there.succeed("sign-in", "grace", typed="a long password\n")
    assert (await there.succeed("whoami", "--json")).objects == [guest | {"name": "Grace", "guest": False}]
    await there.succeed("change-password", "grace", typed="a long password\nanother password\n")
    assert (await here.run("whoami")).status == 2
    await there.succeed("sign-out")
    assert (await there.succeed("whoami", "--json")).objects[0]["guest"]
    assert "Register first" in (await there.run("sign-out")).err
    assert "1000" in (await there.succeed("rating", "grace")).out


async def test_every_export_of_a_game_replays_to_the_same_game(stack, guests, shell, tmp_path):
    user, match = shell(stack), await challenged(*await guests(stack))
    await match.play(*T3RMINATORS_WIN)
    forms = ("log", "sgf", "sgf-mohex", "moves", "hexworld")
    for form in forms:
        (tmp_path / form).write_text((await user.succeed("export", match.game_id, "--format", form)).out)
    assert (tmp_path / "moves").read_text().split() == T3RMINATORS_WIN
    games = (
        await user.succeed(
            "replay", match.game_id, *(tmp_path / form for form in forms), "--size", 6, "--json"
        )
    ).objects
    assert [(game["moves"], game["winner"], "you" in game) for game in games] == [
        (T3RMINATORS_WIN, "t3rminators", False)
    ] * 6

    offline = shell(name="offline", T3HEX_SERVER="127.0.0.1:1")
    timeline = (await offline.succeed("replay", tmp_path / "log", "--ply", 2)).out
    assert re.search(
        r"2 +t3rminators +swap +\d\d:\d\d:\d\d\.\d{3} +0:\d\d\.\d{3} +(9:\d\d|10:00)\.\d{3}", timeline
    )
    assert "After ply 2 of 12 (swap). Soldiers to move." in timeline
    await offline.succeed("replay", tmp_path / "sgf", "--svg", tmp_path / "game.svg")
    assert "<svg" in (tmp_path / "game.svg").read_text()


async def test_replay_reports_each_game_that_it_cannot_read_and_goes_on(shell, tmp_path):
    (tmp_path / "two.sgf").write_text("(;GM[11]SZ[4];B[a1];W[a1])(;GM[11]SZ[4]PB[\x1b[2J];B[a1])")
    result = await shell().run("replay", tmp_path / "missing", tmp_path / "two.sgf", tmp_path, "--json")
    assert [item.get("error") for item in result.objects] == [
        "BAD_RECORD",
        "CELL_OCCUPIED",
        None,
        "BAD_RECORD",
    ]
    assert result.status == 2
    assert "\x1b" not in (await shell().run("replay", tmp_path / "two.sgf")).out


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        (["play"], "--vs"),
        (["play", "--vs", "player", "--size", 4], "only against Zen"),
        (["play", "--vs", "calm", "--minutes", 7], "10, 15, 30 or 60"),
        (["play", "--vs", "calm", "--side", "red"], "soldiers and t3rminators"),
        (["export", "nonsense"], "not a game id"),
        (["export", "a" * 16, "--format", "SGF"], "no game"),
        (["play", "--resume", "a" * 16, "--minutes", 60], "set up already"),
        (["rating", "--size", 7], "Choose 6 or 8"),
        (["rating", "--limit", 3], "--history"),
        (["rating", "zen-master"], "not rated"),
        (["rating", "--server", "nowhere"], "HOST:PORT"),
        (["--server", "127.0.0.1:1", "rating"], "t3hex up"),
    ],
)
async def test_an_unusable_command_exits_with_2_and_says_why(stack, shell, arguments, saying):
    result = await shell(stack).run(*arguments)
    assert (result.status, result.out) == (2, "")
    assert saying in result.err


@pytest.mark.parametrize(
    ("typed", "meant"), [("plya", "play"), ("analyze", "analyse"), ("Log-in", "sign-in")]
)
async def test_a_mistyped_command_is_answered_with_the_one_that_was_meant(shell, typed, meant):
    result = await shell().run(typed)
    assert (result.status, f"Did you mean '{meant}'?" in result.err) == (2, True)


async def test_the_lists_print_the_json_fields_that_the_manual_gives(stack, shell):
    users = shell(stack, "one"), shell(stack, "two")
    command = ("play", "--vs", "player", "--minutes", 30, "--json")
    async with users[0].start(*command) as one, users[1].start(*command) as two:
        starts = [await next_object(process) for process in (one, two)]
        first, second = (one, two) if starts[0]["you"] == "soldiers" else (two, one)
        send(first, "a1\nresign")
        while (await next_object(second))["status"] == "playing":
            pass
    async with stack.operator() as operator:
        await operator.catch_up_ratings()
    manual = (REPOSITORY / "docs/commands.md").read_text()
    for listing in ("whoami", "pools", "rating --history", "leaderboard"):
        fields = (await users[0].succeed(*listing.split(), "--json")).objects[0]
        assert f"| `{listing}` | {', '.join(f'`{field}`' for field in fields)}" in manual


async def test_a_link_from_the_page_stands_for_its_code_or_its_game_id(stack, shell):
    host, friend, page = shell(stack, "host"), shell(stack, "friend"), "https://hex.example"
    async with host.start("challenge", "--json") as hosting:
        link = f"{page}/challenge/{(await next_object(hosting))['code']}"
        end = (await friend.succeed("accept", link, "--json", typed="resign")).objects[-1]
    for command in ("watch", "replay", "audit"):
        shown = await friend.succeed(command, f"{page}/game/{end['game_id']}#review", "--json")
        assert shown.objects[0]["game_id"] == end["game_id"]


async def test_sign_in_with_no_name_is_refused_before_a_password_is_asked_for(shell):
    async with shell().start("sign-in") as process:
        assert await process.wait() == 2


async def test_the_demo_plays_and_checks_both_games_on_a_given_server(stack, shell):
    out = (await shell(stack).succeed("demo")).out
    assert all(line in out for line in (" swap ", "1000 -> 1006", "1000 -> 997", "Zen Master", "All is well"))


async def test_the_readmes_example_runs(stack, shell):
    [example] = re.findall(r"```python\n(.*?)```", (REPOSITORY / "README.md").read_text(), re.DOTALL)

    async def run():
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-c", example, env=shell(stack).env, stdout=PIPE
        )
        return (await process.communicate())[0].decode(), process.returncode

    for out, status in await asyncio.gather(run(), run()):
        assert (status, "won with the chain" in out) == (0, True)
