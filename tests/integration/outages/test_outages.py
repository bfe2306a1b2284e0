"""Rule 15, and play without Redis or PostgreSQL, on a platform with servers of its own to kill."""

import asyncio

import pytest

from t3hex.audit import Finding, audit_log
from t3hex.client import Client
from tests.support.calls import call, first_where, last_of, outcome_of, paired, play_out, player_id, refused
from tests.support.deadlines import overdue_game, stored_game, until
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import platform, steady_platform

MOVE_LIMIT = 3000


@pytest.fixture(scope="module")
async def fragile(servers):
    async with steady_platform(servers, replicas=1, postgres_url=None, redis_url=None) as stack:
        yield stack


async def one_move_from_a_win(stack, players):
    return await stored_game(stack, players, SOLDIERS_WIN[:-1], move_limit=MOVE_LIMIT)


async def win(client, game_id):
    return await client.move(await client.game(game_id), SOLDIERS_WIN[-1])


async def outlast_the_move_limit():
    await asyncio.sleep(MOVE_LIMIT / 1000 + 0.5)


async def assert_won_after_the_deadline(client, game, deadline):
    verdict = audit_log(game.game_id, await client.log(game), await client.log_keys())
    assert (verdict.finding, verdict.state.outcome.reason) == (Finding.SOUND, "chain")
    assert verdict.state.time > deadline
    assert min(verdict.state.banks) >= verdict.state.terms.bank - MOVE_LIMIT


async def test_rule_15_time_while_every_game_replica_is_down_is_given_back(fragile, guests):
    players = await guests(fragile)
    async with fragile.crediting_outages():
        async with fragile.without("game"):
            game_id, deadline = await one_move_from_a_win(fragile, players)
            winning = asyncio.create_task(win(players[0], game_id))
            await until(fragile, deadline + 500)
        await assert_won_after_the_deadline(players[0], await winning, deadline)


async def test_rule_15_without_postgresql_calls_are_unavailable_and_the_client_carries_on_after(
    fragile, guests
):
    players = await guests(fragile)
    token = await players[0].access_token()
    async with fragile.crediting_outages():
        with fragile.frozen("game"):  # The outage has begun before the game's clock starts.
            game_id, deadline = await one_move_from_a_win(fragile, players)
            await fragile.postgres.kill()
        try:
            with refused("UNAVAILABLE"):
                await call(fragile.address, token, "Game.GetGame", game_id=game_id)
            for method in ("Rating.GetRatings", "Matchmaker.ListPools", "Account.GetPlayer"):
                with refused("UNAVAILABLE"):
                    await call(fragile.address, token, method)
            winning = asyncio.create_task(win(players[0], game_id))
            await outlast_the_move_limit()
        finally:
            await fragile.postgres.start()
        await assert_won_after_the_deadline(players[0], await winning, deadline)
    await fragile.settle()


async def test_rule_15_a_players_own_absence_earns_nothing(fragile, guests):
    absent, present = players = await guests(fragile)
    async with fragile.crediting_outages():
        game_id, _ = await stored_game(fragile, players, ["a1", "b1"], move_limit=MOVE_LIMIT)
        await first_where(absent.follow(game_id), lambda game: game.moves)
        await absent.close()
        *credits, ended = [game async for game in present.follow(game_id, from_event=4)]
    # The machine itself may have paused. Only the end of such an outage may bring a credit.
    outage_ends = {end for (end,) in await fragile.sql("SELECT end_ms FROM game.outages")}
    assert {game.events[0].time.ToMilliseconds() for game in credits} <= outage_ends
    assert (ended.winner, ended.outcome.reason) == ("t3rminators", "time")


async def test_without_redis_play_goes_on_and_all_else_catches_up_when_it_returns_empty(fragile, guests):
    one, other = await guests(fragile)
    await fragile.redis.kill()
    try:
        neglected = await overdue_game(fragile, (one, other), [])
        rated = await paired(one, other)
        watching = asyncio.create_task(last_of(other.follow(rated.game)))
        assert (await rated.finish()).message == (await watching).message
        assert (await play_out(one, await one.play_zen("calm", size=4))).outcome.reason == "chain"
        late = await one.game(await overdue_game(fragile, (one, other), []))
        assert await outcome_of(one.move(late, "a1")) == "GAME_OVER"
    finally:
        await fragile.redis.start()
    assert (await last_of(one.follow(neglected))).outcome.reason == "time"
    assert (await rated.first.rating_change(await rated.first.game(rated.game_id))).change == 6
    await fragile.settle()


async def test_a_game_is_aborted_when_zen_is_down_for_long(fragile, guests):
    [client] = await guests(fragile, 1)
    async with fragile.without("bot"):
        game_id, _ = await stored_game(fragile, (client, "zen-calm"), ["a1", "b1", "c1"], move_limit=1000)
        ended = await last_of(client.follow(game_id))
    assert (ended.winner, ended.outcome.reason, len(ended.moves)) == (None, "time", 3)


async def test_rule_15_games_resume_when_the_whole_stack_is_killed_and_started_later(servers, tmp_path):
    settings = {
        "replicas": 1,
        "folder": tmp_path / "data",
        "postgres_url": None,
        "redis_url": None,
        "move_seconds": 600,
    }
    async with platform(servers, **settings) as stack, Client(stack.address, home=tmp_path) as client:
        game = await client.move(await client.play_zen("calm", side="soldiers"), "a1")
        game = await first_where(client.follow(game), lambda game: game.my_turn)
        await stack.replicas["game"][0].kill()
        hurried, deadline = await one_move_from_a_win(stack, (await player_id(client), "zen-calm"))
        processes = [*(replicas[0] for replicas in stack.replicas.values()), stack.postgres, stack.redis]
        await asyncio.gather(*(process.kill() for process in processes))
    await outlast_the_move_limit()
    async with platform(servers, **settings) as stack, Client(stack.address, home=tmp_path) as client:
        ended = await play_out(client, game)
        assert (ended.outcome.reason, ended.moves[:2]) == ("chain", game.moves)
        await outcome_of(client.resign(hurried))
        resumed = await first_where(client.follow(hurried, from_event=12), lambda game: game.events)
    assert resumed.events[0].WhichOneof("kind") == "credited"
    assert resumed.message.deadline.ToMilliseconds() > resumed.events[0].time.ToMilliseconds() > deadline
