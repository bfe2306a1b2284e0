"""Rule 15, and play without Redis or PostgreSQL, on a platform with servers of its own to kill."""

import asyncio

import pytest

from t3hex.audit import Finding, audit_log
from t3hex.client import Client
from tests.support.calls import call, challenged, first_where, last_of, outcome_of, paired, play_out, refused
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import platform

MOVE_SECONDS = 3


@pytest.fixture(scope="module")
async def fragile(servers):
    async with platform(
        servers, replicas=1, postgres_url=None, redis_url=None, move_seconds=MOVE_SECONDS
    ) as stack:
        yield stack


async def outlast_the_deadline():
    await asyncio.sleep(MOVE_SECONDS + 0.5)


async def assert_finished_after_a_credit(client, game):
    log = await client.log(game)
    verdict = audit_log(game.game_id, log, await client.log_keys())
    assert (verdict.finding, verdict.state.outcome.reason) == (Finding.SOUND, "chain")
    assert len(log) > len(SOLDIERS_WIN) + 2
    assert min(verdict.state.banks) > verdict.state.terms.bank - MOVE_SECONDS * 1000


async def test_rule_15_time_while_every_game_replica_is_down_is_given_back(fragile, guests):
    match = await paired(*await guests(fragile))
    await match.play(*SOLDIERS_WIN[:4])
    async with fragile.without("game"):
        await outlast_the_deadline()
    await assert_finished_after_a_credit(match.first, await match.finish())


async def test_rule_15_without_postgresql_calls_are_unavailable_and_the_client_carries_on_after(
    fragile, guests
):
    match = await paired(*await guests(fragile))
    await match.play(*SOLDIERS_WIN[:4])
    token = await match.first.access_token()
    await fragile.postgres.kill()
    try:
        for method in ("Game.GetGame", "Rating.GetRatings", "Matchmaker.ListPools", "Account.GetPlayer"):
            with refused("UNAVAILABLE"):
                await call(
                    fragile.address,
                    token,
                    method,
                    **{"game_id": match.game_id} if method == "Game.GetGame" else {},
                )
        finishing = asyncio.create_task(match.finish())
        await outlast_the_deadline()
    finally:
        await fragile.postgres.start()
    await assert_finished_after_a_credit(match.first, await finishing)
    await fragile.settle()


async def test_rule_15_a_players_own_absence_earns_nothing(fragile, guests):
    match = await challenged(*await guests(fragile))
    game = await match.play("a1", "b1")
    await match.first.close()
    ended = await last_of(match.second.follow(game))
    assert (ended.winner, ended.message.event_number) == ("t3rminators", 4)


async def test_without_redis_play_goes_on_and_all_else_catches_up_when_it_returns_empty(fragile, guests):
    one, other = await guests(fragile)
    await fragile.redis.kill()
    try:
        neglected = await challenged(one, other)
        rated = await paired(one, other)
        watching = asyncio.create_task(last_of(other.follow(rated.game)))
        assert (await rated.finish()).message == (await watching).message
        assert (await play_out(one, await one.play_zen("calm", size=4))).outcome.reason == "chain"
        late = await challenged(one, other)
        await outlast_the_deadline()
        assert await outcome_of(late.first.move(late.game, "a1")) == "GAME_OVER"
    finally:
        await fragile.redis.start()
    assert (await last_of(one.follow(neglected.game))).outcome.reason == "time"
    assert (await rated.first.rating_change(await rated.first.game(rated.game_id))).change == 6
    await fragile.settle()


async def test_a_game_is_aborted_when_zen_is_down_for_long(fragile, guests):
    [client] = await guests(fragile, 1)
    game = await client.move(await client.play_zen("calm", side="soldiers"), "a1")
    game = await first_where(client.follow(game), lambda game: game.my_turn)
    async with fragile.without("bot"):
        ended = await last_of(client.follow(await client.move(game, game.legal_moves[0])))
    assert (ended.winner, ended.outcome.reason, len(ended.moves)) == (None, "time", 3)


async def test_rule_15_games_resume_when_the_whole_stack_is_killed_and_started_later(servers, tmp_path):
    settings = {
        "replicas": 1,
        "folder": tmp_path / "data",
        "postgres_url": None,
        "redis_url": None,
        "move_seconds": MOVE_SECONDS,
    }
    async with platform(servers, **settings) as stack, Client(stack.address, home=tmp_path) as client:
        game = await client.move(await client.play_zen("calm", side="soldiers"), "a1")
        game = await first_where(client.follow(game), lambda game: game.my_turn)
        processes = [*(replicas[0] for replicas in stack.replicas.values()), stack.postgres, stack.redis]
        await asyncio.gather(*(process.kill() for process in processes))
    await outlast_the_deadline()
    async with platform(servers, **settings) as stack, Client(stack.address, home=tmp_path) as client:
        ended = await play_out(client, game)
        assert (ended.outcome.reason, ended.moves[:2]) == ("chain", game.moves)
