"""`t3hex connect`, as a real process with a small engine of our own."""

import asyncio
import re
import signal

import pytest

from t3hex.client import Client
from tests.support.bots import PASSWORD, bot_terminal, connected, engine_program, line_with, named, new_name
from tests.support.calls import first_where, play_out, refused
from tests.support.tournaments import event


@pytest.fixture
async def owner(stack, shell):
    """A terminal that is signed in as the bot `owner.name`. It uses only the first gateway."""
    terminal = shell(T3HEX_SERVER=stack.addresses("gateway")[0])
    terminal.name = await bot_terminal(terminal)
    return terminal


async def listed(client, name):
    bot_id = (await client.player(name)).player_id
    return next((bot for bot in await client.bots() if bot.player_id == bot_id), None)


async def own_turn(client, game):
    return await first_where(client.follow(game), lambda game: game.my_turn)


async def test_an_engine_plays_both_sides_of_the_swap_and_is_told_its_time(stack, guests, owner, tmp_path):
    [person], log = await guests(stack, 1), tmp_path / "gtp.log"
    options = "--setup", f"log-to {log}", "--before-move", "think {seconds}", "--seconds", 7.5
    async with connected(owner, *options) as process:
        assert (await listed(person, owner.name)).limits.sizes == list(range(5, 14))
        game, sides = await person.challenge_player(owner.name, size=11, minutes=30), []
        for _ in range(2):
            game = await person.rematch(game) if sides else game
            sides.append(game.you)
            async for now in person.follow(game):
                if now.my_turn and len(now.moves) < 6:
                    await person.move(now, "swap" if "swap" in now.legal_moves else f"k{len(now.moves) + 2}")
                elif now.my_turn:
                    await person.resign(now)
            # The engine takes the first cell that it believes to be empty.
            bots = now.moves[game.you == "soldiers" :: 2]
            assert bots[:3] == (["swap", "a1", "b1"] if game.you == "soldiers" else ["a1", "b1", "c1"])
            assert not game.message.rated
            assert "resigned" in await line_with(process.stdout, "won")
    said = log.read_text()
    assert sorted(sides) == ["soldiers", "t3rminators"]
    assert "clear_board\nplay white b11\nplay black k4\n" in said
    assert "genmove black\nclear_board\nplay white a1\n" in said
    assert "time_settings 0 7 1\ntime_left white 7 1\ntime_left white 7\nthink 7.5\ngenmove white" in said
    assert (process.returncode, said.endswith("quit\n"), await listed(person, owner.name)) == (0, True, None)
    with refused("CHALLENGE_DECLINED", "offline"):
        await person.challenge_player(owner.name)


async def test_a_bot_accepts_only_what_its_owner_allows(stack, guests, owner):
    friend, other_friend, guest, stranger = await guests(stack, 4)
    await named(stranger)
    only = await named(friend), await named(other_friend), (await guest.me()).player_id
    limits = "--size", "9-11", "--size", 13, "--minutes", "3-20", "--move-seconds", 600, "--no-guests"
    async with connected(owner, *limits, *(f"--only={name}" for name in only)) as process:
        for client, setup, saying in (
            (friend, {"size": 12}, "plays on 9 × 9 to 11 × 11 or 13 × 13, not 12 × 12"),
            (friend, {"size": 9, "minutes": 21}, "a bank of 3 minutes to 20 minutes, not 21 minutes"),
            (friend, {"size": 9, "move_seconds": 5}, "a move limit of 10 minutes, not 5 seconds"),
            (friend, {"variant": "dice"}, "only T-3 Hex"),
            (guest, {"size": 9}, "only registered players"),
            (stranger, {"size": 9}, "only certain players"),
        ):
            with refused("CHALLENGE_DECLINED", saying):
                await client.challenge_player(owner.name, **setup)
        game = await friend.challenge_player(owner.name, size=13, move_seconds=600)
        with refused("CHALLENGE_DECLINED", "busy"):
            await other_friend.challenge_player(owner.name, size=9)
        assert (await listed(friend, owner.name)).busy
        assert only[1] in await line_with(process.stdout, "--games")
        await friend.resign(game)


async def test_an_engine_at_fault_is_named_and_started_again(stack, guests, owner, tmp_path):
    [person], habit = await guests(stack, 1), tmp_path / "habit"
    habit.write_text("plain")
    async with connected(owner, "--before-move", f"become-as-in {habit}") as process:
        for name, fault in (
            ("crash", "exited with status 1 at 'genmove [a-z]+', after saying 'out of cheese'"),
            ("occupied", "made an illegal move: [a-z0-9]+ is already taken"),
            ("babble", "made an illegal move: 'hello' is not a move"),
        ):
            habit.write_text(name)
            game = await play_out(person, await person.challenge_player(owner.name, size=5))
            assert re.search(
                f"the engine {fault}.* The bot resigns", await line_with(process.stderr, game.game_id)
            )
            assert game.outcome.reason == "resign"
        habit.write_text("plain")
        game = await play_out(person, await person.challenge_player(owner.name, size=5))
        assert game.outcome.reason == "chain"


async def test_an_engine_that_hangs_is_given_up_and_the_bot_resigns(stack, guests, owner):
    [person] = await guests(stack, 1)
    async with connected(owner, "--setup", "become hang", "--seconds", 0.1, "--timeout", 0.2) as process:
        game = await play_out(person, await person.challenge_player(owner.name))
        assert "within 0.3 s. The bot resigns" in await line_with(process.stderr, "did not answer 'genmove")
    assert game.outcome.reason == "resign"


async def test_a_game_goes_on_after_a_lost_connection_and_after_a_restart(stack, owner):
    async with Client(stack.addresses("gateway")[1]) as person:
        async with connected(owner) as process:
            game = await own_turn(person, await person.challenge_player(owner.name))
            async with stack.without("gateway", only=0):
                await line_with(process.stderr, "not answering")
                game = await person.move(game, game.legal_moves[-2])
            game = await own_turn(person, game)
            process.send_signal(signal.SIGINT)
            await line_with(process.stderr, f"The clocks are still running in {game.game_id}")
            await process.wait()
        await person.move(game, game.legal_moves[-2])
        async with connected(owner):
            assert (await play_out(person, game)).outcome.reason == "chain"


async def test_a_bot_plays_its_tournament_games_even_while_the_matchmaker_is_down(stack, guests, owner):
    [person] = await guests(stack, 1)
    made = await event(person, [person], size=5, rounds=2, start=False)
    assert "t3hex connect" in (await owner.succeed("tournament", "join", made.id)).out
    async with connected(owner), stack.without("matchmaker"):
        await person.start_tournament(made.id)
        for round in (1, 2):
            [board] = await made.boards(round)
            assert (await play_out(person, board.game_id)).outcome.reason == "chain"


async def test_connect_says_why_it_cannot_begin(stack, shell, owner):
    person, program = shell(stack, "person"), engine_program()
    cases = (
        (person, program, "not a bot account"),
        (owner, ["--", "no-such-engine"], "'no-such-engine' cannot be started: No such file"),
        (owner, ["--size", 14, *program], "refused 'boardsize 14 14': 'unacceptable size'"),
        (owner, ["--before-move", "fly {seconds}", *program], "refused 'fly 10'"),
        (owner, ["--minutes", "9-3", *program], "'9-3' is not a number or a range within 1-120"),
    )
    results = await asyncio.gather(*(terminal.run("connect", *arguments) for terminal, arguments, _ in cases))
    for result, (*_, complaint) in zip(results, cases, strict=True):
        assert (result.status, complaint in result.err) == (2, True), result
    registered = await person.succeed("register", "--bot", name := new_name("Engine"), typed=PASSWORD)
    assert f"signed in as [BOT] {name}" in registered.out
