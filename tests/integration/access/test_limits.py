"""The limits, on two replicas of each service with the limits set low and a clock that only the test moves."""

import asyncio
import os
from contextlib import AsyncExitStack
from pathlib import Path

import grpc
import pytest

from t3hex import Refusal
from t3hex.client.rpc.transport import open_channel, refusal_from
from t3hex.v1.account_pb2 import SignInAsGuestRequest
from t3hex.v1.account_pb2_grpc import AccountServiceStub
from t3hex.v1.game_pb2 import PlayRequest, StopWatch
from tests.support.calls import call, challenged, opened, outcome_of, refused
from tests.support.stacks import eventually, steady_platform

CALLS = 20  # In a window of two seconds.
SIGN_INS = 8
GUESTS = 4
LIMITS = {
    "calls_per_second": CALLS // 2,
    "calls_at_once": 2,
    "streams_per_player": 6,
    "zen_games_per_player": 3,
    "sign_ins_per_minute": SIGN_INS,
    "guests_per_minute": GUESTS,
}


class RateLimitClock:
    """The time that every replica's rate limits read. It stands half a second into a minute."""

    def __init__(self, file):
        self.env = {
            "PYTHONPATH": str(Path(__file__).parents[2] / "support" / "set_clock"),
            "RATE_LIMIT_CLOCK": str(file),
        }
        self._file, self._time = file, 0.5
        file.touch()
        self.next_minute()

    def next_minute(self):
        self._time += 60
        os.utime(self._file, (self._time, self._time))


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    return RateLimitClock(tmp_path_factory.mktemp("limits") / "clock")


@pytest.fixture(autouse=True)
def nothing_is_counted_yet(clock):
    clock.next_minute()


@pytest.fixture(scope="module")
async def strict(servers, clock):
    async with steady_platform(servers, env=clock.env, log_level="debug", **LIMITS) as stack:
        yield stack


async def use_up(attempt, address, most):
    assert "RATE_LIMITED" not in [await outcome_of(attempt(address)) for _ in range(most)]


async def assert_counted_together(attempt, addresses, most):
    """One replica allows the whole limit, and then the other refuses within what it would allow alone."""
    one, other = addresses
    await use_up(attempt, one, most)
    for left in reversed(range(most)):
        await asyncio.sleep(32 / 2**left)  # Ever longer, because each look at the replica uses up an attempt.
        if await outcome_of(attempt(other)) == "RATE_LIMITED":
            return
    raise AssertionError("each replica allowed the whole limit")


@pytest.mark.parametrize(("service", "method"), [("game", "Game.GetGame"), ("clock", "Clock.GetClock")])
async def test_a_players_calls_are_counted_across_replicas(strict, guests, service, method):
    [client] = await guests(strict, 1)
    token = await client.access_token()
    await assert_counted_together(
        lambda address: call(address, token, method), strict.addresses(service), CALLS
    )


async def test_a_refusal_says_how_long_to_wait_and_the_window_after_it_starts_afresh(strict, guests, clock):
    [client] = await guests(strict, 1)
    token, address = await client.access_token(), strict.addresses("rating")[0]

    def attempt(address):
        return call(address, token, "Rating.GetRatings")

    for _ in range(2):
        await use_up(attempt, address, CALLS)
        with refused("RATE_LIMITED") as refusal:
            await attempt(address)
        assert refusal.value.retry_seconds == 1.5
        clock.next_minute()


async def test_a_client_that_is_limited_waits_by_itself(strict, guests, clock):
    [client] = await guests(strict, 1)
    token, game = await client.access_token(), await client.play_zen("calm", side="soldiers")
    for address in strict.addresses("game"):
        for _ in range(CALLS):
            await outcome_of(call(address, token, "Game.GetGame"))
    refusals = strict.log_text().count("RATE_LIMITED")
    resigning = asyncio.create_task(client.resign(game))
    await eventually(lambda: strict.log_text().count("RATE_LIMITED") > refusals)
    clock.next_minute()
    assert (await resigning).over


async def test_attempts_to_sign_in_are_counted_by_address_across_replicas(strict):
    def attempt(address):
        return call(address, "", "Account.SignIn", name="nobody", password="a wrong password")

    await assert_counted_together(attempt, strict.addresses("account"), SIGN_INS)


async def test_calls_with_a_bad_token_and_commands_that_do_nothing_are_counted_too(strict, guests):
    [client] = await guests(strict, 1)
    address = strict.addresses("matchmaker")[0]
    outcomes = [await outcome_of(call(address, "forged", "Matchmaker.ListPools")) for _ in range(CALLS + 1)]
    assert outcomes == ["TOKEN_INVALID"] * CALLS + ["RATE_LIMITED"]
    stops = iter([PlayRequest(stop_watch=StopWatch())] * (CALLS + 1))
    [response, *_] = await call(strict.address, await client.access_token(), "Game.Play", stops)
    assert response.answers[0].refused.reason == "RATE_LIMITED"


async def test_a_players_open_streams_are_counted_across_replicas(strict, guests, clock):
    [client] = await guests(strict, 1)
    token, game = await client.access_token(), await client.play_zen("calm", side="soldiers")
    one, other = strict.addresses("game")

    async def watch(held, address):
        await (
            await held.enter_async_context(opened(address, token, "Game.WatchGame", game_id=game.game_id))
        ).read()

    async def one_more():
        clock.next_minute()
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


async def test_under_overload_other_calls_are_refused_at_once_and_moves_come_first(strict, guests, clock):
    match = await challenged(*await guests(strict))
    token, address = await match.first.access_token(), strict.addresses("game")[0]
    other_token, locked = await match.second.access_token(), True

    async def take_up_room():
        while locked:
            await outcome_of(call(address, other_token, "Game.ListGames", page_size=1))

    async def shedding():
        clock.next_minute()
        try:
            await call(address, token, "Game.ReadLog", game_id=match.game_id)
        except Refusal as refusal:
            return refusal.reason == "OVERLOADED" and refusal

    async with strict.locking("game.games"):
        stuck = asyncio.gather(take_up_room(), take_up_room())
        try:
            refusal = await eventually(shedding)
            moved = await call(address, token, "Game.MakeMove", game_id=match.game_id, ply=1, move="a1")
        finally:
            locked = False
    await stuck
    assert (refusal.retry_seconds, moved.game.moves) == (1, ["a1"])


async def test_new_guests_are_counted_by_an_address_that_the_caller_cannot_choose(strict):
    async with open_channel(strict.address) as channel:
        with refused("RATE_LIMITED", "new guests"):
            for number in range(2 * GUESTS + 1):
                claim = (("x-forwarded-for", f"192.0.2.{number}"),)
                try:
                    await AccountServiceStub(channel).SignInAsGuest(SignInAsGuestRequest(), metadata=claim)
                except grpc.aio.AioRpcError as error:
                    raise refusal_from(error) from None
