"""Analysis and review through the bot service, the client and the command."""

import pytest

from t3hex import DICE, T3, Side
from t3hex.analysis import Loss
from t3hex.analysis.outlooks import LOST, WON
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record, write_sgf
from t3hex.times import duration
from t3hex.v1 import events_pb2
from tests.support.calls import call, challenged, outcome_of, paired, play_out, refused
from tests.support.stacks import platform

# The Soldiers miss their win at a4 with their fourth move, and the T3rminators take the cell and the game.
THROWN_AWAY = ("a1", "b4", "a2", "c4", "a3", "d4", "d1", "a4")
THROW = {"throws": [{"top_bottom": [6, 6], "left_right": [1, 1]}]}


async def test_analysis_gives_the_best_moves_first_and_calls_only_a_proof_proven(stack, guests):
    [client] = await guests(stack, 1)
    won = await client.analyse(T3.start(4).play(*THROWN_AWAY[:6]))
    assert (won.outlook, won.moves["a4"]) == (WON, WON)

    open_game = await client.analyse(DICE.start().roll((((6, 6), (1, 1)),)), seconds=0.05)
    outlooks = list(open_game.moves.values())
    assert outlooks == sorted(outlooks, reverse=True)
    assert all(0 < outlook.chance < 1 and not outlook.proven for outlook in [open_game.outlook, *outlooks])

    assert next(iter((await client.analyse(T3.start(4).play("b3"), seconds=60)).moves.items())) == (
        "swap",
        WON,
    )


async def test_a_review_of_a_record_shows_its_progress_and_names_the_move_that_lost(stack, guests):
    [client], progress = await guests(stack, 1), []
    record = Record(T3.start(4).play(*THROWN_AWAY))
    review = await client.review(record, on_progress=lambda *counts: progress.append(counts))
    assert progress == [(judged, 8) for judged in range(9)]
    assert (review.winner, review.loss) == (Side.LEFT_RIGHT, Loss("move", proven=True, ply=7))
    move = review.moves[6]
    assert (move.judgement, move.before, move.after, move.better_moves) == ("blunder", WON, LOST, {"a4": WON})

    timed_out = Outcome(Side.LEFT_RIGHT, EndReason.TIME, Side.TOP_BOTTOM)
    review = await client.review(Record(T3.start(4).play(*THROWN_AWAY[:6]), outcome=timed_out))
    assert review.summary == "Soldiers lost on time with a forced win."


async def test_a_game_on_the_server_is_reviewed_by_anyone_but_only_once_it_is_over(stack, guests):
    player, spectator = await guests(stack)
    game = await player.play_zen("calm", variant="dice")
    with refused("GAME_NOT_OVER"):
        await player.review(game)
    game = await play_out(player, game)
    review = await spectator.review(game.game_id, seconds=0.005)
    assert ([move.move for move in review.moves], review.winner) == (game.moves, game.outcome.winner)

    aborted = await player.resign(await player.play_zen("calm", side="soldiers"))
    assert await player.review(aborted) == ((), None, None, "The game was aborted, so nobody lost it.")


async def test_zen_gives_no_advice_to_a_player_in_a_live_rated_game_and_does_once_it_is_over(stack, guests):
    one, other, spectator = await guests(stack, 3)
    position = T3.start(4).play(*THROWN_AWAY[:6])
    await challenged(one, other)
    await one.analyse(position)

    match = await paired(one, other, size=8, minutes=30)
    for player in (one, other):
        with refused("IN_RATED_GAME", match.game_id):
            await player.analyse(position)
        with refused("IN_RATED_GAME"):
            await player.review(Record(position))
        with refused("IN_RATED_GAME"):
            await player.zen_move(position)
        with refused("IN_RATED_GAME"):
            await call(stack.address, await player.access_token(), "Bot.GetPuzzle", number=1)
    await spectator.analyse(position)
    await one.resign(match.game)
    await other.analyse(position)


@pytest.mark.parametrize(
    ("fields", "reason", "saying"),
    [
        ({"position": {"size": 9}}, "BOARD_NOT_OFFERED", "from 2 to 8"),
        ({"position": {"variant": "dice", "size": 6}}, "BOARD_NOT_OFFERED", "7 × 7"),
        ({"position": {"moves": ["a1", "A1"]}}, "CELL_OCCUPIED", "Move 2: a1"),
        ({"position": {"moves": ["z9"]}}, "BAD_MOVE", "Move 1"),
        ({"position": {"size": 4, "moves": THROWN_AWAY}}, "GAME_OVER", "chain is complete"),
        ({"position": {"variant": "dice"}}, "NOT_YOUR_TURN", "roll is due"),
        ({"position": {"variant": "dice", "rolls": [{}]}}, "BAD_MOVE", "two dice each"),
        ({"position": {"rolls": [THROW]}}, "BAD_REQUEST", "room for 0"),
        ({"position": {"start": {"top_bottom": ["a1"]}}}, "BAD_REQUEST", "a side to move"),
        ({"position": {"start": {"left_right": ["g7"], "to_move": 1}}}, "BAD_MOVE", "off the board"),
        ({"position": {"start": {"to_move": 1}, "moves": ["a1", "swap"]}}, "SWAP_NOT_ALLOWED", "set up"),
        ({"think_time": duration(0)}, "BAD_REQUEST", "at least a millisecond"),
        ({"game_id": "a" * 16}, "GAME_NOT_FOUND", None),
        ({"outcome": {}}, "BAD_REQUEST", "either a game's id"),
        ({"record": {}, "outcome": {}}, "BAD_REQUEST", "needs a reason"),
        ({"record": {}, "outcome": {"reason": events_pb2.END_REASON_CHAIN}}, "BAD_REQUEST", "there is none"),
    ],
)
async def test_a_bad_request_names_its_fault(stack, guests, fields, reason, saying):
    [client] = await guests(stack, 1)
    method = "Bot.ReviewGame" if {"game_id", "outcome"} & fields.keys() else "Bot.AnalysePosition"
    with refused(reason, saying):
        await call(stack.address, await client.access_token(), method, **fields)


async def test_a_player_is_limited_in_how_often_and_for_how_long_zen_thinks(servers, guests):
    async with platform(servers, replicas=1, analyses_per_minute=2, analysis_seconds=0.01) as stack:
        greedy, other = await guests(stack)

        async def analyse(client):
            fields = {"position": {"variant": "dice", "rolls": [THROW]}, "think_time": duration(3_600_000)}
            token = await client.access_token()
            return await outcome_of(call(stack.address, token, "Bot.AnalysePosition", **fields))

        # However the minute turns, three of five fall in the same one.
        assert "RATE_LIMITED" in [await analyse(greedy) for _ in range(5)][2:]
        assert (await analyse(other)).candidates

        cells = T3.start(19).board.cells
        for method, fields, counts in (
            ("AnalysePosition", {"position": {"size": 4}, "every_move": True}, True),
            ("ChooseMove", {"position": {"size": 4}}, True),
            ("GetPuzzle", {"number": 1}, True),
            ("ReadRecords", {"data": b"a1", "size": 4}, True),
            ("ReplayGame", {"record": {"size": 19, "moves": cells[:66]}}, True),
            ("ReplayGame", {"record": {"size": 19, "moves": cells[:65]}}, False),
        ):
            [client] = await guests(stack, 1)
            token = await client.access_token()
            answers = [await outcome_of(call(stack.address, token, f"Bot.{method}", **fields))]
            while len(answers) < 5 and answers[-1] != "RATE_LIMITED":
                answers.append(await outcome_of(call(stack.address, token, f"Bot.{method}", **fields)))
            assert not isinstance(answers[0], str), method
            assert (answers[-1] == "RATE_LIMITED") == counts, method


@pytest.mark.parametrize("with_a_server", [False, True])
async def test_the_command_reviews_each_game_of_a_file_and_goes_on_past_one_that_it_cannot(
    stack, shell, tmp_path, with_a_server
):
    games = [T3.start(11).play("a1"), T3.start(4).play(*THROWN_AWAY)]
    (file := tmp_path / "games.sgf").write_text("".join(write_sgf(Record(game)) for game in games))
    user = shell(stack if with_a_server else None)
    result = await user.run("review", file, "--json")
    refusal, review = result.objects
    assert (result.status, refusal["error"]) == (2, "BOARD_NOT_OFFERED")
    assert review["loss"] == {"cause": "move", "proven": True, "ply": 7}
    assert review["review"][6]["better"] == [{"move": "a4", "chance": 1, "proven": True}]
    assert user.home.exists() == with_a_server


async def test_the_command_reviews_a_game_by_its_id_and_analyses_any_ply_of_it(stack, guests, shell):
    match = await challenged(*await guests(stack))
    game = await match.finish()
    shown = await shell(stack).succeed("review", game.game_id, "--seconds", 0.02)
    assert "Soldiers won with the chain" in shown.out
    assert "proven win" in shown.out
    ply = len(game.moves) - 1
    [analysis] = (await shell(stack).succeed("analyse", game.game_id, "--ply", ply, "--json")).objects
    assert (analysis["to_move"], analysis["chance"], analysis["proven"]) == ("soldiers", 1, True)
    assert analysis["game_id"] == game.game_id


@pytest.mark.parametrize("with_a_server", [False, True])
async def test_the_command_shows_the_move_that_lost_and_lets_the_player_try_it_again(
    stack, shell, tmp_path, with_a_server
):
    (file := tmp_path / "game.sgf").write_text(write_sgf(Record(T3.start(4).play(*THROWN_AWAY))))
    user = shell(stack if with_a_server else None)
    shown = (await user.succeed("review", file)).out
    assert "Move 7, d1: a4 would have won at once." in shown
    assert "The board before move 7:" in shown
    assert shown.endswith("Add --retry to try move 7 again, against Zen.\n")
    won = (await user.succeed("review", file, "--retry", typed="a1\na4\n")).out
    assert "a1 is already taken." in won
    assert won.endswith("You won.\n")
    lost = (await user.succeed("review", file, "--retry", typed="b1\n")).out
    assert "Zen plays a4." in lost
    assert lost.endswith("Zen won.\n")


async def test_the_command_mines_the_same_puzzles_from_the_same_seed_and_prints_the_easiest_first(shell):
    first, again = [(await shell().succeed("mine-puzzles", "--seed", 2, "--count", 4)).objects for _ in "12"]
    assert first == again == sorted(first, key=lambda puzzle: puzzle["difficulty"])
    assert len(first) == 4


async def test_the_command_analyses_typed_moves_without_a_server(shell):
    shown = await shell().succeed("analyse", "--size", 4, *THROWN_AWAY[:6], "--limit", 1)
    assert shown.out.endswith("Soldiers to move: proven win.\nMove  Chance\na4    proven win\n")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--size", 4, *THROWN_AWAY), "--ply"),
        (("--size", 4, "a1", "--ply", 2), "no ply 2"),
        (("--size", 4, "a1", "a1"), "already taken"),
        (("g7",), "from a1 to f6"),
        (("missing.sgf",), "no such file"),
        (("missing",), "'missing' is not one file, a game id or moves"),
        (("one.sgf", "two.sgf"), "is not one file"),
    ],
)
async def test_the_command_says_why_it_cannot_analyse(shell, arguments, complaint):
    result = await shell().run("analyse", *arguments)
    assert result.status == 2
    assert complaint in result.err
