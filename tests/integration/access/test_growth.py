"""How fast one address can grow the database, and what happens as its disk fills."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.integration.access.test_limits import RateLimitClock
from tests.support.calls import call, challenged, opened, outcome_of, refused
from tests.support.sql import execute
from tests.support.stacks import eventually, steady_platform
from tests.support.web import post, stream

GAMES, GUESTS, SEEKS = 8, 12, 3
ZEN_GAME = {"level": "ZEN_LEVEL_CALM"}
_DISK_FULL = """
CREATE FUNCTION matchmaker.no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
CREATE TRIGGER no_room BEFORE INSERT OR UPDATE ON matchmaker.seeks EXECUTE FUNCTION matchmaker.no_room()
"""


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    return RateLimitClock(tmp_path_factory.mktemp("growth") / "clock")


@pytest.fixture(autouse=True)
def nothing_is_counted_yet(clock):
    for _ in range(60):
        clock.next_minute()


@pytest.fixture(scope="module")
async def strict(servers, clock):
    limits = {"new_games_per_hour": GAMES, "guests_per_hour": GUESTS, "seeks_per_address": SEEKS}
    async with steady_platform(servers, replicas=1, env=clock.env, web_proxy_hops=1, **limits) as stack:
        yield stack


async def tokens_of(clients):
    return [await client.access_token() for client in clients]


async def test_promise_10_games_against_zen_are_limited_by_address(strict, guests, clock):
    tokens = await tokens_of(await guests(strict))

    def start(token, address):
        return post(strict, token, "Game.StartZenGame", ZEN_GAME, {"x-forwarded-for": address})

    for number in range(GAMES):
        await start(tokens[number % 2], "192.0.2.1")
    clock.next_minute()
    with refused("RATE_LIMITED", "new games from this address"):
        await start(tokens[0], "192.0.2.1")
    await start(tokens[0], "192.0.2.2")


async def test_promise_10_seeks_of_every_kind_share_one_limit(strict, guests):
    [token] = await tokens_of(await guests(strict, 1))
    for _ in range(GAMES):
        async with opened(strict.address, token, "Matchmaker.Challenge") as challenge:
            await challenge.read()
    for method in ("Seek", "Challenge", "Rematch", "AcceptChallenge"):
        assert await outcome_of(call(strict.address, token, f"Matchmaker.{method}")) == "RATE_LIMITED"


async def test_retries_in_an_outage_do_not_use_up_the_new_games(strict, guests):
    [token] = await tokens_of(await guests(strict, 1))
    async with strict.without("game"):
        for _ in range(GAMES + 1):
            with refused("UNAVAILABLE"):
                await call(strict.address, token, "Matchmaker.Rematch", game_id="a" * 16)


async def test_promise_10_waiting_seeks_are_limited_by_address(strict, guests):
    *tokens, last = await tokens_of(await guests(strict, SEEKS + 1))
    async with AsyncExitStack() as held:
        for token in tokens:
            await anext(await held.enter_async_context(stream(strict, token, "Matchmaker.Challenge", {})))
        with refused("TOO_MANY_CONNECTIONS", "3 seeks"):
            await call(strict.address, last, "Matchmaker.Challenge")


async def test_promise_10_new_guests_are_limited_by_the_hour_too(strict, clock):
    for _ in range(GUESTS):
        await post(strict, "", "Account.SignInAsGuest")
    clock.next_minute()
    with refused("RATE_LIMITED", "this hour"):
        await post(strict, "", "Account.SignInAsGuest")


async def test_promise_10_refreshing_a_sign_in_does_not_grow_its_table(strict):
    tokens = (await post(strict, "", "Account.SignInAsGuest"))["tokens"]
    expiries = set()
    for _ in range(3):
        tokens = (await post(strict, "", "Account.RefreshTokens", {"refreshToken": tokens["refreshToken"]}))[
            "tokens"
        ]
        query = "SELECT expire_time FROM account.sign_ins WHERE sign_in_id = $1"
        expiries.add((await strict.sql(query, tokens["refreshToken"][:16]))[0][0])
    assert len(expiries) < 3  # It is the one indexed column that a refresh sets. The day may turn once.


async def troubles_of(stack):
    async with stack.operator() as operator:
        return {each.service for each in await operator.status() if "disk" in " ".join(each.troubles)}


async def test_a_low_disk_stops_new_games_and_accounts_but_not_play(servers, guests, shell):
    async with steady_platform(servers, replicas=1, postgres_disk_gb=1000) as stack:
        [(used,)] = await stack.sql(
            "SELECT pg_database_size(current_database()) + pg_size_bytes(current_setting('max_wal_size'))"
        )
        replicas = [replica for name in ("account", "game", "matchmaker") for replica in stack.replicas[name]]
        for replica in replicas:
            await replica.stop()
            replica._env = {**replica.env, "T3HEX_POSTGRES_DISK_GB": str(used / 1e9 + 0.52)}
        await asyncio.gather(*(replica.start_serving() for replica in replicas))
        await stack.settle()
        *players, seeker = await guests(stack, 3)
        match, token = await challenged(*players), await seeker.access_token()

        with refused("DISK_LOW"):
            async with opened(stack.address, token, "Matchmaker.Challenge") as challenge:
                await challenge.read()
                await stack.sql("CREATE TABLE ballast AS SELECT generate_series(1, 1000000)")
                await challenge.read()

        async def troubles_are(services):
            return await troubles_of(stack) == services

        await eventually(lambda: troubles_are({"account", "game", "matchmaker"}))
        for method in ("Game.StartZenGame", "Matchmaker.Seek", "Account.SignInAsGuest", "Account.Register"):
            assert await outcome_of(call(stack.address, token, method)) == "DISK_LOW"
        status = await shell(stack, T3HEX_OPERATOR_CREDENTIAL=stack.secrets.credentials["operator"]).run(
            "status"
        )
        assert (status.status, "LOW DISK" in status.out, "under 500 MB free" in status.out) == (1, True, True)
        assert (await match.finish()).over

        await stack.sql("DROP TABLE ballast")
        await eventually(lambda: troubles_are(set()))
        await seeker.play_zen("calm")


async def test_a_disk_full_error_counts_as_a_low_disk_and_ends_the_waiting_seeks(servers, guests):
    async with steady_platform(servers, replicas=1) as stack:
        [token] = await tokens_of(await guests(stack, 1))
        with refused("DISK_LOW"):
            async with opened(stack.address, token, "Matchmaker.Challenge") as challenge:
                await challenge.read()
                await execute(stack.postgres_url, _DISK_FULL)
                await challenge.read()
        assert await troubles_of(stack) == {"matchmaker"}


async def test_the_embedded_databases_disk_is_measured_with_no_setting(servers):
    async with steady_platform(servers, replicas=1, postgres_url=None, disk_reserve_mb=10**12) as stack:
        with refused("DISK_LOW"):
            await post(stack, "", "Account.SignInAsGuest")
