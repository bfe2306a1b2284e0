"""Promise 3, and the two-way stream."""

import asyncio
from contextlib import asynccontextmanager

import grpc
import pytest

from t3hex.client.rpc.transport import bearer, refusal_from
from t3hex.log import Move, decide
from t3hex.log.game_log import GameLog
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.game_pb2_grpc import GameServiceStub
from tests.support.calls import call, challenged, opened, refused
from tests.support.deadlines import stored_game
from tests.support.games import KEY, SOLDIERS_WIN
from tests.support.stacks import eventually, steady_platform


@pytest.fixture
async def match(stack, guests):
    return await challenged(*await guests(stack))


async def watch_cut_after_each_update(stack, token, game_id):
    """Every update comes from a new stream, on the other replica."""
    updates = []
    while not updates or updates[-1].game.status == pb.GAME_STATUS_PLAYING:
        address = stack.addresses("game")[len(updates) % 2]
        number = updates[-1].game.event_number + 1 if updates else 1
        async with opened(
            address, token, "Game.WatchGame", game_id=game_id, from_event_number=number
        ) as watch:
            updates.append((await watch.read()).update)
    return updates


@pytest.mark.parametrize(
    ("plies", "resigns", "status"),
    [
        (11, False, "FINISHED"),
        (4, True, "FINISHED"),
        (0, True, "ABORTED"),
        (4, False, "FINISHED"),
        (1, False, "ABORTED"),
    ],
    ids=["chain", "resignation", "abort by resigning", "time", "abort on time"],
)
async def test_a_watch_cut_at_every_ply_has_no_gap_or_repeat_and_ends_with_the_end(
    cramped, guests, plies, resigns, status
):
    players, moves = await guests(cramped), SOLDIERS_WIN[:plies]
    token, on_time = await players[0].access_token(), moves != SOLDIERS_WIN and not resigns
    if on_time:
        game_id, _ = await stored_game(cramped, players, moves, move_limit=1000)
    else:
        match = await challenged(*players)
        game_id = match.game_id
    cut = asyncio.create_task(watch_cut_after_each_update(cramped, token, game_id))
    whole = asyncio.create_task(
        call(cramped.address, token, "Game.WatchGame", game_id=game_id, from_event_number=1)
    )
    if not on_time:
        await match.play(*moves)
    if resigns:
        await match.first.resign(match.game)
    updates = await cut
    assert updates == [response.update for response in await whole]
    events = [event for update in updates for event in update.events]
    assert [event.number for event in events] == list(range(1, plies + 3))
    assert (events[-1].WhichOneof("kind"), pb.GameStatus.Name(updates[-1].game.status)) == (
        "ended",
        f"GAME_STATUS_{status}",
    )


async def test_a_watch_can_start_at_any_event_number(stack, match):
    await match.finish()
    token = await match.first.access_token()

    async def numbers_from(number):
        responses = await call(
            stack.address, token, "Game.WatchGame", game_id=match.game_id, from_event_number=number
        )
        return [event.number for response in responses for event in response.update.events]

    for number in range(1, 15):
        assert await numbers_from(number) == list(range(number, 14))
    assert await numbers_from(0) == [12, 13]
    for number in (-1, 15):
        with refused("EVENT_NOT_FOUND"):
            await numbers_from(number)


async def test_a_replica_is_told_through_redis_of_just_the_games_that_it_has_watchers_of(stack, match):
    one, other = stack.addresses("game")
    token, partition = await match.first.access_token(), stack.bus.partition_of(match.game_id)

    async def subscribers_are(count):
        return await stack.bus.redis.spublish(partition.channel(match.game_id), b"") == count

    async with opened(one, token, "Game.WatchGame", game_id=match.game_id) as watch:
        await watch.read()
        await eventually(lambda: subscribers_are(1))
        async with stack.bus.connection(partition) as listener:
            await listener.send_command("SSUBSCRIBE", partition.channel(match.game_id))
            await eventually(lambda: subscribers_are(2))
            await call(other, token, "Game.MakeMove", game_id=match.game_id, ply=1, move="a1")
            kind = notification = b""
            while kind != b"smessage" or notification != b"2":
                kind, _, notification = await listener.read_response(push_request=True)
        assert (await watch.read()).update.game.moves == ["a1"]
    await match.finish()  # An update that nobody wants ends the subscription, and so does the game's end.
    await eventually(lambda: subscribers_are(0))


def move(tag, game_id, ply, cell):
    return pb.PlayRequest(tag=tag, move=pb.MakeMoveRequest(game_id=game_id, ply=ply, move=cell))


def watch(tag, game_id, number=0):
    return pb.PlayRequest(tag=tag, watch=pb.WatchGameRequest(game_id=game_id, from_event_number=number))


async def test_one_stream_carries_commands_and_watches_for_many_games_and_outlives_refusals(stack, guests):
    [client] = await guests(stack, 1)
    one, two = [(await client.play_zen("calm", size=4, side="soldiers")).game_id for _ in range(2)]
    requests = [
        watch(1, one, 1),
        watch(2, two, 1),
        move(3, one, 1, "zz"),
        move(4, one, 1, "a1"),
        pb.PlayRequest(tag=5, resign=pb.ResignRequest(game_id=one)),
        pb.PlayRequest(tag=6),
        watch(7, "a" * 16),
        pb.PlayRequest(tag=2, stop_watch=pb.StopWatch()),
    ]
    responses = await call(stack.address, await client.access_token(), "Game.Play", iter(requests))
    last = {answer.tag: answer for response in responses for answer in response.answers}
    kinds = {tag: answer.refused.reason or answer.WhichOneof("answer") for tag, answer in last.items()}
    assert kinds == {
        1: "watch_ended",
        2: "watch_ended",
        3: "BAD_MOVE",
        4: "moved",
        5: "resigned",
        6: "BAD_REQUEST",
        7: "GAME_NOT_FOUND",
    }
    assert last[3].refused.code == grpc.StatusCode.INVALID_ARGUMENT.value[0]
    assert last[5].resigned.game.moves[0] == "a1"


@asynccontextmanager
async def unread_watches(address, match):
    """A stream of 500 watches, to which the game's next moves give far more to say than its window holds.

    It cannot stall until then: if a request met the server's refusal, gRPC would report an error of its own.
    """
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    async with grpc.aio.insecure_channel(address, small_window) as channel:
        stalled = GameServiceStub(channel).Play(metadata=bearer(await match.first.access_token()))
        latest = match.game.message.event_number
        for tag in range(1, 500):
            await stalled.write(watch(tag, match.game_id, latest + 1))
        await stalled.write(watch(500, match.game_id, latest))
        await stalled.done_writing()
        await stalled.read()
        yield stalled


async def test_promise_3_a_game_does_not_wait_for_a_watcher_that_has_stopped_reading(stack, match):
    await match.play(*SOLDIERS_WIN[:5])
    async with unread_watches(stack.addresses("game")[0], match) as stalled:
        assert (await match.finish()).over
        ended = 0
        while (response := await stalled.read()) is not grpc.aio.EOF:
            ended += sum(answer.HasField("watch_ended") for answer in response.answers)
    assert ended == 500


@pytest.fixture(scope="module")
async def impatient(servers):
    """Its debug log shows when it drops a stream, which the reader cannot learn without reading."""
    async with steady_platform(servers, replicas=1, stall_seconds=1, log_level="debug") as stack:
        yield stack


@pytest.mark.parametrize("service", ["game", "gateway"])
async def test_promise_3_a_watcher_that_stops_reading_is_dropped_and_can_resume(impatient, guests, service):
    match, [replica] = await challenged(*await guests(impatient)), impatient.replicas[service]
    await match.play(*SOLDIERS_WIN[:5])
    async with unread_watches(replica.address, match) as stalled:
        earlier = len(replica.log.read_text())
        assert (await match.finish()).over
        await eventually(lambda: "WATCHER_TOO_SLOW" in replica.log.read_text()[earlier:])
        with pytest.raises(grpc.aio.AioRpcError) as dropped:
            while await stalled.read() is not grpc.aio.EOF:
                pass
    assert refusal_from(dropped.value).reason == "WATCHER_TOO_SLOW"
    assert len([game async for game in match.first.follow(match.game, from_event=2)]) == 11


async def test_promise_3_a_watcher_sees_an_event_that_redis_never_tells_its_replica_of(stack, match):
    token = await match.first.access_token()
    async with opened(stack.address, token, "Game.WatchGame", game_id=match.game_id) as watch:
        await watch.read()
        for cell in SOLDIERS_WIN[:2]:  # The read that follows subscribing can find only the first.
            log = GameLog(match.game_id, await match.first.log(match.game))
            state = log.state
            step = log.draft(decide(state, Move(state.to_move, state.next_ply, cell), state.time), KEY)
            row = match.game_id, step.first_number, *step.entries[0]
            await stack.sql("INSERT INTO game.events VALUES ($1, $2, $3, $4, $5, $6)", *row)
            assert (await watch.read()).update.game.moves[-1] == cell
