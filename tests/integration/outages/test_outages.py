"""Rule 15, and play without Redis or PostgreSQL, on a platform with servers of its own to kill."""

import asyncio
from contextlib import AsyncExitStack

import grpc
import pytest

from t3hex.audit import Finding, audit_log
from t3hex.client import Client
from t3hex.client.rpc.transport import refusal_from
from t3hex_cli.launcher.ports import free_port
from tests.faults.wires import wire_to
from tests.support.calls import (
    call,
    challenged,
    first_where,
    last_of,
    opened,
    outcome_of,
    paired,
    play_out,
    player_id,
    refused,
)
from tests.support.deadlines import overdue_game, stored_game, until
from tests.support.games import SOLDIERS_WIN
from tests.support.sockets import socket_to
from tests.support.stacks import eventually, platform, steady_platform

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
    async def ends_with_no_credit():
        absent, present = players = await guests(fragile)
        game_id, _ = await stored_game(fragile, players, ["a1", "b1"], move_limit=MOVE_LIMIT)
        await first_where(absent.follow(game_id), lambda game: game.moves)
        await absent.close()
        *credits, ended = [game async for game in present.follow(game_id, from_event=4)]
        assert (ended.winner, ended.outcome.reason) == ("t3rminators", "time")
        return not credits

    async with fragile.crediting_outages():
        await eventually(ends_with_no_credit, 120)  # A pause of the machine itself rightly brings one.


@pytest.mark.parametrize("service", ["gateway", "account"])
async def test_rule_15_time_while_a_service_on_the_way_in_is_down_is_given_back(fragile, guests, service):
    players = await guests(fragile)
    async with fragile.crediting_outages():
        async with fragile.without(service):
            game_id, deadline = await one_move_from_a_win(fragile, players)
            await until(fragile, deadline + 1000)
            winning = asyncio.create_task(win(players[0], game_id))
        await assert_won_after_the_deadline(players[0], await winning, deadline)


async def test_rule_15_time_while_the_disk_is_full_is_given_back_and_shows_before_anyone_acts(
    fragile, guests
):
    match = await challenged(*await guests(fragile))
    token, deadline = await match.first.access_token(), match.game.message.deadline.ToMilliseconds()
    async with fragile.crediting_outages():
        async with fragile.full_disk():
            with refused("UNAVAILABLE"):
                await call(fragile.address, token, "Game.MakeMove", game_id=match.game_id, ply=1, move="a1")
            await outlast_the_move_limit()
        # With the time to reconnect, which is as long again.
        owed = deadline + 2 * MOVE_LIMIT
        await first_where(
            match.second.follow(match.game), lambda game: game.message.deadline.ToMilliseconds() > owed
        )
    async with fragile.without("game"):
        pass  # Or it would refuse the next test's new games.


@pytest.mark.parametrize("part", ["gateway", "game", "commit", "reads"])
async def test_promise_9_a_move_that_reached_a_port_in_time_counts_though_the_server_then_stalls(
    fragile, guests, part
):
    players = await guests(fragile)
    token = await players[0].access_token()
    async with fragile.crediting_outages(), socket_to(fragile.web_url, token) as socket:
        game_id, deadline = await one_move_from_a_win(fragile, players)
        await socket.ask(1, watch={"gameId": game_id})
        await until(fragile, deadline - 600)
        async with AsyncExitStack() as stall:
            if (
                part == "reads"
            ):  # The move waits at the gateway, behind as many commands as a stream may have.
                await stall.enter_async_context(fragile.locking("game.events, game.pulse"))
                for tag in range(10, 42):
                    await socket.send(tag, watch={"gameId": game_id})
            elif part == "commit":
                await stall.enter_async_context(fragile.locking("game.events IN SHARE MODE"))
            else:
                stall.enter_context(fragile.frozen(part))
            await socket.send(2, move={"gameId": game_id, "ply": 11, "move": "a6"})
            sent_in_time = await fragile.now() < deadline
            await until(fragile, deadline + 100)
        assert "moved" in await socket.answer(2) or not sent_in_time


async def test_rule_15_time_while_the_public_address_is_down_is_given_back_and_status_says_so(
    servers, guests
):
    async with wire_to(free_port()) as proxy:
        url = f"http://127.0.0.1:{proxy.port}"
        async with platform(servers, replicas=1, public_url=url) as stack, stack.operator() as operator:

            async def troubles():
                return [trouble for replica in await operator.status() for trouble in replica.troubles]

            players = await guests(stack)
            game_id, deadline = await one_move_from_a_win(stack, players)
            await until(stack, deadline + 1000)
            assert any(f"its public address {url}" in trouble for trouble in await troubles())
            assert not (await players[0].game(game_id)).over
            proxy.target_port = int(stack.web_url.rpartition(":")[2])
            ended = await last_of(players[0].follow(game_id))
            assert (ended.outcome.reason, ended.message.event_number > 12) == ("time", True)

            game_id, deadline = await one_move_from_a_win(stack, players)
            await until(stack, deadline - 500)
            proxy.down = True
            proxy.cut()
            failed_in_time = await stack.now() < deadline
            await until(stack, deadline + 150)
            proxy.down = False
            await until(stack, deadline + 700)
            assert await outcome_of(win(players[0], game_id)) != "GAME_OVER" or not failed_in_time


async def test_after_a_failover_that_loses_moves_the_game_goes_on_from_the_database_and_clients_are_told(
    fragile, guests
):
    match = await challenged(*await guests(fragile))
    await match.play("a1", "f1", "a2")
    token, following = await match.first.access_token(), match.second.follow(match.game)
    assert (await anext(following)).moves == ["a1", "f1", "a2"]
    async with opened(fragile.address, token, "Game.WatchGame", game_id=match.game_id) as watch:
        await watch.read()
        await fragile.tamper(f"DELETE FROM game.events WHERE game_id = '{match.game_id}' AND number > 2")
        await fragile.postgres.stop()
        await fragile.postgres.start()
        with pytest.raises(grpc.aio.AioRpcError) as told:
            await watch.read()
    assert refusal_from(told.value).reason == "LOG_REWOUND"
    match.game = await anext(following)
    assert (match.game.moves, match.game.rewound, match.game.my_turn) == (["a1"], True, True)
    assert (await match.finish()).winner == "soldiers"
    assert (await last_of(following)).moves == SOLDIERS_WIN
    await fragile.settle()


async def test_a_watch_that_resumes_on_a_log_that_is_one_event_short_is_told_at_once(fragile, guests):
    match = await challenged(*await guests(fragile))
    await match.play("a1", "f1", "a2")
    following = match.second.follow(match.game)
    assert (await anext(following)).moves == ["a1", "f1", "a2"]
    async with fragile.without("game"):
        await fragile.tamper(f"DELETE FROM game.events WHERE game_id = '{match.game_id}' AND number > 3")
        match.second._stream.close()
    game = await anext(following)
    assert (game.moves, game.rewound) == (["a1", "f1"], True)
    await following.aclose()


async def test_a_player_is_told_of_a_lost_move_that_was_answered_but_never_reached_their_watch(
    fragile, guests
):
    match = await challenged(*await guests(fragile))
    await match.play("a1", "f1", "a2")
    await fragile.tamper(f"DELETE FROM game.events WHERE game_id = '{match.game_id}' AND number > 3")
    async with fragile.crediting_outages():
        await fragile.postgres.stop()
        await asyncio.sleep(2)  # Long enough to be an outage.
        await fragile.postgres.start()
        await fragile.settle()
        credit = "SELECT FROM game.events WHERE game_id = $1 AND number = 4"
        await eventually(lambda: fragile.sql(credit, match.game_id))
    game = await first_where(match.first.follow(match.game_id, from_event=4), lambda _: True)
    assert (game.moves, game.rewound, game.my_turn) == (["a1", "f1"], True, True)


async def test_a_game_whose_end_a_failover_has_lost_is_in_play_again_and_has_a_deadline(fragile, guests):
    match = await challenged(*await guests(fragile))
    await match.play("a1", "f1")
    await eventually(lambda: fragile.deadline_held(match.game_id))
    await match.first.resign(match.game)

    async def forgotten():
        return await fragile.deadline_held(match.game_id) is None

    await eventually(forgotten)
    await fragile.tamper(
        f"DELETE FROM game.events WHERE game_id = '{match.game_id}' AND signature <> '';"
        f"UPDATE game.games SET end_ms = NULL WHERE game_id = '{match.game_id}'"
    )
    async with fragile.crediting_outages():
        await fragile.postgres.stop()
        await asyncio.sleep(2)  # Long enough to be an outage.
        await fragile.postgres.start()
        await eventually(lambda: fragile.deadline_held(match.game_id))
    await fragile.settle()


@pytest.mark.parametrize("number", [1, 3, 4])
async def test_an_operator_can_abort_a_live_game_whose_log_is_damaged(fragile, guests, number):
    players = await guests(fragile)
    async with fragile.without("game"):
        game_id, _ = await stored_game(fragile, players, ["a1", "b1", "c1"], move_limit=600_000)
        await fragile.tamper(
            f"UPDATE game.events SET event = 'junk' WHERE game_id = '{game_id}' AND number = {number}"
        )
    async with fragile.operator() as operator:
        await operator.abort(game_id)
    assert await fragile.sql("SELECT FROM game.games WHERE game_id = $1 AND end_ms IS NOT NULL", game_id)
    assert (
        audit_log(game_id, await players[0].log(game_id), await players[0].log_keys()).finding
        is not Finding.SOUND
    )
    if number > 1:
        ended = await last_of(players[0].follow(game_id))
        assert (ended.outcome.reason, len(ended.moves)) == ("operator", number - 2)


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
        # An outage counts from the last proven heartbeat, and a new database has none at first.
        await eventually(lambda: stack.sql("SELECT FROM game.pulse WHERE last_ms > 0"))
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
