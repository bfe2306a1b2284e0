"""Challenges that name their opponent, and the list of bots."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from t3hex.setups import asked_setup
from t3hex.times import duration
from t3hex.v1.matchmaker_pb2 import CHALLENGE_STATE_DECLINED, DECLINE_REASON_BUSY, BotLimits
from tests.support.bots import named
from tests.support.calls import (
    call,
    challenged,
    first_where,
    once_leased,
    opened,
    outcome_of,
    player_id,
    refused,
)
from tests.support.commands import next_object


async def incoming(client, count=1):
    return await first_where(client.incoming_challenges(), lambda waiting: len(waiting) == count)


@asynccontextmanager
async def challenging(stack, client, opponent, **fields):
    """A challenge that is waiting, and its code."""
    token = await client.access_token()
    async with opened(stack.address, token, "Matchmaker.Challenge", opponent=opponent, **fields) as stream:
        yield stream, (await stream.read()).status.waiting.code


async def test_only_the_player_who_is_named_sees_a_challenge_and_can_answer_it(stack, guests):
    host, friend, stranger = await guests(stack, 3)
    name, setup = await named(friend), asked_setup("t3", 11, 5, 20)
    async with challenging(stack, host, f" {name.upper()} ", setup=setup, request_id="once") as (
        stream,
        code,
    ):
        [shown] = await incoming(friend)
        assert (shown.player_id, shown.setup, shown.code) == (await player_id(host), setup, code)
        assert await anext(stranger.incoming_challenges()) == []
        for attempt in (
            partial(stranger.accept, code),
            partial(stranger.decline, shown),
            partial(host.decline, code),
        ):
            with refused("CHALLENGE_NOT_FOUND"):
                await attempt()
        game = await once_leased(lambda: friend.accept(code))
        assert (await stream.read()).status.matched == game.message
    assert (game.message.size, game.message.rated, await incoming(friend, 0)) == (11, False, [])
    with refused("ALREADY_MATCHED"):
        await friend.decline(code)
    again = partial(call, stack.address, await host.access_token(), "Matchmaker.Challenge", setup=setup)
    assert (await again(request_id="once", opponent=name))[-1].status.matched == game.message
    with refused("REQUEST_ID_REUSED"):
        await again(request_id="once", opponent=await player_id(stranger))


async def test_a_challenger_is_told_of_a_refusal_and_so_is_one_who_wants_a_rematch(stack, guests):
    host, friend = await guests(stack)
    asking = asyncio.create_task(host.challenge_player(await player_id(friend)))
    [shown] = await incoming(friend)
    for _ in range(2):
        await friend.decline(shown.code, DECLINE_REASON_BUSY)
    with refused("CHALLENGE_DECLINED", "busy") as caught:
        await asking
    assert caught.value.details == {"decline_reason": "DECLINE_REASON_BUSY"}
    request = {"code": shown.code, "any_state": True}
    found = await call(stack.address, await friend.access_token(), "Matchmaker.GetChallenge", **request)
    assert (found.status.state, found.status.opponent_id) == (
        CHALLENGE_STATE_DECLINED,
        await player_id(friend),
    )
    with refused("CHALLENGE_NOT_FOUND", "declined"):
        await friend.accept(shown.code)
    game = await host.resign((await challenged(host, friend)).game)
    asking = asyncio.create_task(outcome_of(host.rematch(game)))
    [shown] = await incoming(friend)
    await friend.decline(shown)
    assert (shown.rematch_of, await asking) == (game.game_id, "CHALLENGE_DECLINED")


async def test_a_challenge_leaves_the_list_when_its_maker_goes(stack, guests):
    host, friend = await guests(stack)
    lists = friend.incoming_challenges()
    assert await anext(lists) == []
    async with challenging(stack, host, await player_id(friend)):
        assert len(await anext(lists)) == 1
    assert await anext(lists) == []
    await lists.aclose()


async def test_a_challenge_to_nobody_oneself_or_zen_is_refused(stack, guests):
    [host] = await guests(stack, 1)
    for opponent, reason in (
        ("Nobody At All", "PLAYER_NOT_FOUND"),
        ("a" * 16, "PLAYER_NOT_FOUND"),
        (" ", "PLAYER_NOT_FOUND"),
        ("", "BAD_REQUEST"),
        (await named(host), "OWN_CHALLENGE"),
        ("Zen Master", "BAD_REQUEST"),
        ("zen-calm", "BAD_REQUEST"),
    ):
        assert await outcome_of(host.challenge_player(opponent)) == reason, opponent


async def test_two_players_who_accept_each_others_challenges_at_once_get_one_game(stack, guests):
    one, other = await guests(stack)
    async with (
        challenging(stack, one, await player_id(other)) as (_, ones),
        challenging(stack, other, await player_id(one)) as (_, others),
    ):
        outcomes = await asyncio.gather(outcome_of(one.accept(others)), outcome_of(other.accept(ones)))
    assert outcomes.count("CHALLENGE_NOT_FOUND") == 1
    assert len([game async for game in one.games()]) == 1


async def test_promise_10_nobody_can_flood_a_player_with_challenges(stack, guests):
    target, pest, newcomer, *ring = await guests(stack, 11)
    name = await named(target)

    async def first_answer(client, held):
        return await outcome_of(held.enter_async_context(challenging(stack, client, name)))

    for _ in range(5):
        async with challenging(stack, pest, name):
            pass
    with refused("TOO_MANY_CHALLENGES", "5 challenges from you") as caught:
        await pest.challenge_player(name)
    assert 0 < int(caught.value.details["wait_seconds"]) <= 3600
    async with AsyncExitStack() as held:
        answers = await asyncio.gather(*(first_answer(client, held) for client in ring))
    assert answers.count("TOO_MANY_CHALLENGES") == 3

    target_id = await player_id(target)
    await stack.sql(
        "INSERT INTO matchmaker.seeks (seek_id, player_id, pools, ratings, code, state, invitee_id)"
        " SELECT seek_id || n, seek_id, pools, ratings, code || n, 'declined', $1"
        " FROM generate_series(1, 3) n, matchmaker.seeks WHERE invitee_id = $1",
        target_id,
    )
    await stack.sql("UPDATE matchmaker.seeks SET address = seek_id WHERE invitee_id = $1", target_id)
    with refused("TOO_MANY_CHALLENGES", "40 challenges within"):
        await newcomer.challenge_player(name)
    await challenged(pest, target)
    age = "UPDATE matchmaker.seeks SET create_time = create_time - interval '1 hour' WHERE invitee_id = $1"
    await stack.sql(age, target_id)
    async with challenging(stack, pest, name) as (_, code):
        assert code


async def test_a_bot_is_listed_and_can_be_challenged_only_while_it_announces_itself(stack, guests):
    bot, person = await guests(stack)
    name = await named(bot, bot=True)
    bot_id = await player_id(bot)
    with refused("CHALLENGE_DECLINED", "offline"):
        await person.challenge_player(name)
    for client, limits, reason in (
        (person, BotLimits(), "NOT_ALLOWED"),
        (bot, BotLimits(sizes=[20]), "BOARD_NOT_OFFERED"),
        (bot, BotLimits(min_bank=duration(120_000), max_bank=duration(60_000)), "BAD_REQUEST"),
    ):
        assert await outcome_of(client.announce_bot(limits)) == reason
    await bot.announce_bot(BotLimits(sizes=[11, 6, 6]))
    [listed] = [each for each in await person.bots() if each.player_id == bot_id]
    assert (listed.limits.sizes, listed.limits.max_bank.seconds, listed.busy) == ([6, 11], 7200, False)
    asking = asyncio.create_task(person.challenge_player(name))
    await incoming(bot)
    await stack.sql("UPDATE matchmaker.bots SET expire_time = now() WHERE player_id = $1", bot_id)
    assert bot_id not in [each.player_id for each in await person.bots()]
    with refused("CHALLENGE_DECLINED", "offline"):
        await asking


async def test_the_command_line_challenges_lists_and_declines(stack, guests, shell):
    bot, friend = await guests(stack)
    terminal, bots_name, name = shell(stack), await named(bot, bot=True), await named(friend)
    await bot.announce_bot(BotLimits(sizes=[11]))
    assert f"[BOT] {bots_name}  free   11 × 11" in (await terminal.succeed("bots")).out
    await bot.announce_bot(None)
    async with terminal.start("challenge", name, "--size", 9, "--json") as process:
        [shown] = await incoming(friend)
        game = await once_leased(lambda: friend.accept(shown.code))
        assert await next_object(process) == {"code": shown.code}
        assert (await next_object(process))["game_id"] == game.game_id
    asking = asyncio.create_task(outcome_of(friend.challenge_player(shown.player_id, size=13)))
    [waiting] = (await terminal.succeed("challenges", "--wait", "--json")).objects
    await terminal.succeed("decline", waiting["code"])
    assert (waiting["name"], waiting["size"], await asking) == (name, 13, "CHALLENGE_DECLINED")
