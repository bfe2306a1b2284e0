"""Promise 4: services die, Redis loses things, and everything catches up from the logs."""

import asyncio
from contextlib import asynccontextmanager, closing
from itertools import chain, repeat
from unittest.mock import AsyncMock
from uuid import uuid4

from t3hex.ids import derive_id
from t3hex.log.entries import NO_HASH
from t3hex.v1.game_internal_pb2 import PublishedBatch, PublishedEvent
from t3hex.v1.game_pb2 import Game
from t3hex_clock.store import DEADLINES
from t3hex_game.delivery.link import Batch, Link
from t3hex_game.delivery.publisher import Committed, Publisher
from t3hex_game.storage.shards import Shards
from t3hex_game.storage.store import Append, Store
from t3hex_runtime.errors import Outage
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.messaging.consumer import Consumer
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.wall_clock import now
from tests.support.calls import call, challenged, first_where, last_of, paired, player_id
from tests.support.deadlines import overdue_game
from tests.support.games import GAME_ID, SOLDIERS_WIN, LocalGame
from tests.support.stacks import eventually


def answered_by_zen(client, game):
    return asyncio.wait_for(first_where(client.follow(game), lambda game: game.my_turn), 60)


async def deadline_is_held(stack, game):
    async def held():
        return await stack.deadline_held(game.game_id) == game.message.deadline.ToMilliseconds()

    await eventually(held)


async def outbox_is_empty(stack):
    async def empty():
        return not await stack.sql("SELECT 1 FROM game.outbox")

    await eventually(empty)


async def test_games_that_finish_while_rating_is_down_are_counted_when_it_returns(stack, guests):
    players = await guests(stack)
    async with stack.without("rating"):
        ends = [await (await paired(*players)).finish() for _ in range(3)]
        await outbox_is_empty(stack)
        await stack.empty_redis()
    await players[0].rating_change(await players[0].game(ends[-1].game_id))
    assert sum([(await client.ratings())[6].rating for client in players]) == 2009


async def test_a_bot_that_restarts_with_20_games_waiting_answers_them_all(stack, guests):
    [client] = await guests(stack, 1)
    async with stack.without("bot"):
        games = [await client.play_zen("master", size=8, side="t3rminators") for _ in range(20)]
    assert [
        len(game.moves) for game in await asyncio.gather(*(answered_by_zen(client, g) for g in games))
    ] == [1] * 20


async def test_after_a_flush_the_clock_the_bot_and_the_ratings_catch_up_unaided(stack, guests):
    one, other = await guests(stack)
    live, rated = await challenged(one, other), await paired(one, other)
    with stack.frozen("clock"), stack.frozen("bot"), stack.frozen("rating"):
        zen_game = await one.play_zen("calm", side="t3rminators")
        await live.play("a1")
        await rated.finish()
        await outbox_is_empty(stack)
        await stack.empty_redis()
    await deadline_is_held(stack, live.game)
    await answered_by_zen(one, zen_game)
    assert (await rated.first.rating_change(rated.game)).rating == 1006


async def test_entries_that_were_trimmed_unread_are_made_good_from_the_game_service(stack, guests):
    [client] = await guests(stack, 1)
    with stack.frozen("bot"):
        games = []
        for _ in range(4):  # Each frozen replica may still be handed one batch.
            games.append(await client.play_zen("calm", side="t3rminators"))
            await outbox_is_empty(stack)
        for partition in stack.bus.partitions:
            await stack.bus.redis.xtrim(partition.key(event_streams.ZEN_TURNS), 0, approximate=False)
    await asyncio.gather(*(answered_by_zen(client, game) for game in games))


async def test_a_dead_replicas_pending_entries_are_taken_over(stack, guests):
    match = await challenged(*await guests(stack))
    await deadline_is_held(stack, match.game)
    [(entry_id, _), *_], turns = (
        await stack.stream_entries(match.game_id, event_streams.TURNS),
        stack.key(event_streams.TURNS, match.game_id),
    )
    await stack.bus.redis.zrem(stack.key(DEADLINES, match.game_id), match.game_id)
    await stack.bus.redis.xclaim(turns, "clock", "dead", 0, [entry_id], force=True)
    await deadline_is_held(stack, match.game)

    async def acknowledged():
        return not (await stack.bus.redis.xpending(turns, "clock"))["pending"]

    await eventually(acknowledged)


async def test_an_old_event_that_arrives_late_does_not_turn_the_clock_back(stack, guests):
    match = await challenged(*await guests(stack))
    await deadline_is_held(stack, await match.play("a1", "b1"))
    [(_, oldest), *_], turns = (
        await stack.stream_entries(match.game_id, event_streams.TURNS),
        stack.key(event_streams.TURNS, match.game_id),
    )
    await stack.bus.redis.xadd(turns, {event_streams.FIELD: oldest})

    async def all_handled():
        [group] = await stack.bus.redis.xinfo_groups(turns)
        return group["lag"] == group["pending"] == 0

    await eventually(all_handled)
    assert (await match.first.clock(match.game)).event_number == 3


async def test_a_commit_whose_writer_dies_before_publishing_still_reaches_its_consumers(stack, guests):
    [client] = await guests(stack, 1)
    game, token = await client.play_zen("calm", side="soldiers"), await client.access_token()
    await outbox_is_empty(stack)
    async with stack.locking("game.events IN SHARE MODE") as blocker:
        moving = asyncio.create_task(
            call(stack.addresses("game")[0], token, "Game.MakeMove", game_id=game.game_id, ply=1, move="c3")
        )
        await eventually(
            lambda: stack.sql(
                "SELECT FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' "
                "AND query LIKE 'SELECT game.append%' AND wait_event IS NOT NULL"
            )
        )
        assert await stack.stream_entries(game.game_id, event_streams.ZEN_TURNS) == [], (
            "published before its commit"
        )
        moving.cancel()
        async with stack.without("game", only=0):
            await blocker.close()  # The dead writer's statement now runs, and commits.
            game = await asyncio.wait_for(
                first_where(client.follow(game), lambda game: len(game.moves) == 2), 60
            )
    assert game.moves[0] == "c3"


async def test_the_client_plays_and_watches_on_while_every_game_replica_and_gateway_is_killed(stack, guests):
    match = await challenged(*await guests(stack))

    async def numbers():
        return [
            event.number
            async for game in match.second.follow(match.game, from_event=1)
            for event in game.events
        ]

    watching = asyncio.create_task(numbers())
    await match.play(*SOLDIERS_WIN[:4])
    async with stack.crediting_outages():
        async with stack.without("game", "gateway"):
            finishing = asyncio.create_task(match.finish())
        assert (await finishing).winner == "soldiers"
    assert await watching == list(range(1, match.game.message.event_number + 1))


async def test_a_clock_that_restarts_to_an_empty_redis_still_ends_the_game(cramped, guests):
    players = await guests(cramped)
    async with cramped.without("clock"):
        game = await overdue_game(cramped, players, ["a1", "b1"])
        await outbox_is_empty(cramped)
        await cramped.empty_redis()
    assert (await last_of(players[0].follow(game))).outcome.reason == "time"


async def test_every_game_of_a_shared_commit_that_was_never_published_reaches_its_consumers(stack, guests):
    [client] = await guests(stack, 1)
    players = ("zen-calm", await player_id(client))
    logs = [LocalGame(game_id=derive_id(*players, name), players=players, now=now()).log for name in "abc"]
    database = await Database.open(stack.postgres_url, 1, "a writer that dies")
    with closing(database):
        appends = [Append(log.steps[0], NO_HASH) for log in logs]
        assert await Store(database, Shards()).append(appends[:1]) == {logs[0].game_id}
        assert await Store(database, Shards()).append(appends) == {log.game_id for log in logs[1:]}
    await asyncio.gather(*(answered_by_zen(client, log.game_id) for log in logs))
    await outbox_is_empty(stack)


@asynccontextmanager
async def running(job):
    task = asyncio.create_task(job)
    try:
        yield
    finally:
        while task.cancel():  # The Redis client can swallow a cancellation.
            await asyncio.wait([task], timeout=0.5)


def consumer_of(stack, stream, follower):
    """One that no service shares a stream with."""
    return Consumer(stack.bus, stream, stream, follower, pause=0, batches=256)


async def test_promise_4_an_event_whose_handling_fails_is_handled_again(stack):
    follower, stream = AsyncMock(), uuid4().hex
    follower.handle_events.side_effect = chain([Outage("its game service", "it is down")], repeat(None))
    entry = PublishedBatch(events=[PublishedEvent(game=Game(game_id=GAME_ID))])
    await stack.bus.redis.xadd(stack.key(stream), {event_streams.FIELD: entry.SerializeToString()})
    async with running(consumer_of(stack, stream, follower).run()):
        await eventually(lambda: follower.handle_events.await_count > 1)
    follower.handle_events.assert_awaited_with(list(entry.events))


async def test_promise_4_the_dead_letters_are_bounded(stack):
    stream, redis = uuid4().hex, stack.bus.redis
    for _ in range(1_200):
        await redis.xadd(stack.key(stream), {event_streams.FIELD: b"\xff"})

    async def all_handled():
        return [
            (group["lag"], group["pending"]) for group in await redis.xinfo_groups(stack.key(stream))
        ] == [(0, 0)]

    async with running(consumer_of(stack, stream, AsyncMock()).run()):
        await eventually(all_handled)
    assert 1_000 <= await redis.xlen(stack.key(f"set-aside:{stream}")) <= 1_100


async def test_promise_4_a_stream_that_nobody_reads_is_bounded(stack):
    link, stream = Link(stack.bus, stack.bus.partitions[0], stream_length=100), uuid4().hex
    async with running(link.serve(lambda *_: None)):
        await eventually(lambda: link.listening)
        await link.publish(Batch([(stream, b"a batch")] * 500, [], own=True))
    assert 100 <= await stack.bus.redis.xlen(stack.key(stream)) <= 200  # Redis trims by the hundred.


async def test_promise_4_a_commit_that_redis_did_not_take_stays_in_the_outbox(stack):
    outbox, link = AsyncMock(commit_of=lambda steps: next(steps).game_id), AsyncMock()
    outbox.overdue.return_value = {}
    link.publish.side_effect = [Outage("Redis", "it is down"), None]
    publisher = Publisher(None, outbox, stack.bus, dict.fromkeys(stack.bus.partitions, link))
    lost, taken = ([Committed(LocalGame(game_id=letter * 16).log.last_step, b"")] for letter in "ab")
    async with running(publisher.run()):
        publisher.publish(lost)
        await eventually(lambda: link.publish.await_count)
        publisher.publish(taken)
        await eventually(lambda: outbox.remove.await_count)
    outbox.remove.assert_awaited_once_with(["b" * 16])


async def test_promise_4_a_turn_that_reaches_the_bot_after_its_game_has_ended_is_done_with(stack, guests):
    [client] = await guests(stack, 1)
    with stack.frozen("bot"):
        game = await client.resign(await client.play_zen("calm", side="t3rminators"))
        await eventually(lambda: stack.stream_entries(game.game_id, event_streams.ZEN_TURNS))

    async def all_handled():
        [group] = await stack.bus.redis.xinfo_groups(stack.key(event_streams.ZEN_TURNS, game.game_id))
        return group["lag"] == group["pending"] == 0

    await eventually(all_handled)
