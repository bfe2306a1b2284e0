"""The limits, on two replicas of each service with the limits set low."""

import asyncio
import time
from contextlib import AsyncExitStack
from itertools import cycle

import grpc
import pytest

from t3hex.client.rpc.transport import open_channel, refusal_from
from t3hex.v1.account_pb2 import SignInAsGuestRequest
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.game_pb2 import PlayRequest, StopWatch
from tests.support.calls import call, challenged, opened, outcome_of, refused
from tests.support.stacks import eventually, platform

LIMITS = {
    "calls_per_second": 10,
    "calls_at_once": 2,
    "streams_per_player": 6,
    "zen_games_per_player": 3,
    "sign_ins_per_minute": 4,
    "guests_per_minute": 16,
}


@pytest.fixture(scope="module")
async def strict(servers):
    async with platform(servers, **LIMITS) as stack:
        yield stack


async def allowed_before_a_refusal(attempt, addresses, most, seconds, pause):
    """Attempts go to the replicas in turn, slowly enough for them to compare notes, within one stretch."""
    if (left := seconds - time.time() % seconds) < max(most * pause * 1.5 + 0.3, seconds / 4):
        await asyncio.sleep(left)
    for count, address in zip(range(2 * most), cycle(addresses)):
        if await outcome_of(attempt(address)) == "RATE_LIMITED":
            return count
        await asyncio.sleep(pause)
    return 2 * most


@pytest.mark.parametrize(("service", "method"), [("game", "Game.GetGame"), ("clock", "Clock.GetClock")])
async def test_a_players_calls_are_counted_across_replicas(strict, guests, service, method):
    [client] = await guests(strict, 1)
    token = await client.access_token()

    async def limited_together():
        """One replica alone would allow 20, so two that did not compare notes would allow 40."""
        allowed = await allowed_before_a_refusal(
            lambda a: call(a, token, method), strict.addresses(service), 20, 2, 0.04
        )
        return 20 <= allowed < 32

    await eventually(limited_together)


async def test_a_refusal_says_how_long_to_wait_and_the_client_waits_by_itself(strict, guests):
    [client] = await guests(strict, 1)
    token = await client.access_token()
    with refused("RATE_LIMITED") as refusal:
        for _ in range(1000):
            await call(strict.addresses("rating")[0], token, "Rating.GetRatings")
    assert 0 < refusal.value.retry_seconds <= 2
    game = await client.play_zen("calm")
    assert len({(await client.resign(game)).game_id for _ in range(45)}) == 1


async def test_attempts_to_sign_in_are_counted_by_address_across_replicas_whatever_the_caller_claims(strict):
    async def attempt(address):
        await call(address, "", "Account.SignIn", name="nobody", password="a wrong password")

    assert 4 <= await allowed_before_a_refusal(attempt, strict.addresses("gateway"), 4, 60, 0.6) < 8


async def test_calls_with_a_bad_token_and_commands_that_do_nothing_are_counted_too(strict, guests):
    [client] = await guests(strict, 1)

    async def forged_call_is_limited():
        return (
            await outcome_of(call(strict.addresses("matchmaker")[0], "forged", "Matchmaker.ListPools"))
            == "RATE_LIMITED"
        )

    await eventually(forged_call_is_limited)
    stops = iter([PlayRequest(stop_watch=StopWatch())] * 45)
    [response, *_] = await call(strict.address, await client.access_token(), "Game.Play", stops)
    assert response.answers[0].refused.reason == "RATE_LIMITED"


async def test_a_players_open_streams_are_counted_across_replicas(strict, guests):
    [client] = await guests(strict, 1)
    token, game = await client.access_token(), await client.play_zen("calm", side="soldiers")
    one, other = strict.addresses("game")

    async def watch(held, address):
        await (
            await held.enter_async_context(opened(address, token, "Game.WatchGame", game_id=game.game_id))
        ).read()

    async def one_more():
        await asyncio.sleep(0.2)
        async with AsyncExitStack() as briefly:
            await watch(briefly, one)

    async def is_refused():
        return await outcome_of(one_more()) == "TOO_MANY_STREAMS"

    async with AsyncExitStack() as held:
        for address in (one, other) * 3:
            await watch(held, address)
        await eventually(is_refused)

    async def is_allowed():
        return not await is_refused()

    await eventually(is_allowed)


async def test_a_players_games_against_zen_are_limited_until_one_ends(strict, guests):
    [client] = await guests(strict, 1)
    games = [await client.play_zen("calm", side=side) for side in ("soldiers", "t3rminators", "soldiers")]
    with refused("TOO_MANY_GAMES"):
        await client.play_zen("master")
    await client.resign(games[0])
    await client.play_zen("master")


async def test_under_overload_other_calls_are_refused_at_once_and_moves_come_first(strict, guests):
    match = await challenged(*await guests(strict))
    token, address = await match.first.access_token(), strict.addresses("game")[0]
    async with strict.locking("game.games"):
        stuck = asyncio.gather(
            *(outcome_of(call(address, token, "Game.ListGames", page_size=1)) for _ in range(2))
        )
        await eventually(lambda: strict.sql("SELECT 1 FROM pg_locks WHERE NOT granted HAVING count(*) >= 2"))
        with refused("OVERLOADED") as refusal:
            await call(address, token, "Game.ReadLog", game_id=match.game_id)
        moved = await call(address, token, "Game.MakeMove", game_id=match.game_id, ply=1, move="a1")
    assert (refusal.value.retry_seconds, moved.game.moves) == (1, ["a1"])
    await stuck


async def test_new_guests_are_counted_by_an_address_that_the_caller_cannot_choose(strict):
    async with open_channel(strict.address) as channel:
        with refused("RATE_LIMITED", "new guests"):
            for number in range(70):
                claim = (("x-forwarded-for", f"192.0.2.{number}"),)
                try:
                    await AccountServiceStub(channel).SignInAsGuest(SignInAsGuestRequest(), metadata=claim)
                except grpc.aio.AioRpcError as error:
                    raise refusal_from(error) from None
                await asyncio.sleep(0.05)
