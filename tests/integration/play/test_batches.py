"""The batch stream between a gateway and a game's home replica."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from t3hex.v1 import game_pb2 as pb
from t3hex.v1.batch_pb2 import Command, ExchangeRequest
from tests.support.calls import call, challenged, command, opened, refused
from tests.support.games import SOLDIERS_WIN
from tests.support.sockets import socket_to


@pytest.fixture
async def match(stack, guests):
    return await challenged(*await guests(stack))


async def test_promise_8_each_command_needs_a_token_of_its_own(stack, match):
    address, credentials = stack.addresses("game")[0], stack.secrets.credentials
    tokens = {"player": await match.first.access_token(), **credentials}
    allowed = [
        ({"move": pb.MakeMoveRequest(game_id=match.game_id, ply=1, move="a1")}, {"player", "bot"}),
        ({"resign": pb.ResignRequest(game_id=match.game_id)}, {"player"}),
        ({"watch": pb.WatchGameRequest(game_id=match.game_id)}, {"player", "operator"}),
        ({"resume": pb.WatchGameRequest(game_id=match.game_id)}, {"player", "operator"}),
        ({"claim_timeout": match.game_id}, {"clock"}),
        ({"heartbeat": 1}, {"gateway"}),
        ({"open": "Play"}, {"player", "bot"}),
    ]
    for fields, roles in allowed:
        with refused("TOKEN_INVALID"):
            await command(address, "nonsense", **fields)
        for role in tokens.keys() - roles:
            with refused("NOT_ALLOWED"):
                await command(address, tokens[role], **fields)
    assert len(await match.first.log(match.game)) == 1


async def test_a_thousand_watches_on_one_batch_stream_cost_one_update(stack, match):
    watch = pb.WatchGameRequest(game_id=match.game_id, from_event_number=2)
    authorization = f"Bearer {await match.second.access_token()}"
    commands = [Command(id=number, authorization=authorization, watch=watch) for number in range(1000)]
    async with opened(stack.addresses("game")[0], "", "Batch.Exchange") as stream:
        await stream.write(ExchangeRequest(commands=commands))
        answers, updates = [], []
        while len(answers) < 1000:
            answers += (await stream.read()).answers
        await match.play("a1", "b1")
        while not updates or updates[-1].first_number < 3:
            updates += (await stream.read()).updates
    assert [update.first_number for update in updates] == [2, 3]


async def test_no_move_or_update_is_lost_while_each_replica_in_turn_dies_and_rejoins(stack, guests):
    matches = [await challenged(*await guests(stack)) for _ in range(8)]

    async def numbers(match):
        token, seen = await match.first.access_token(), []
        # A bare call, which no client would open again.
        async with opened(
            stack.address, token, "Game.WatchGame", game_id=match.game_id, from_event_number=1
        ) as watch:
            async for response in watch:
                seen += [event.number for event in response.update.events]
        return seen

    watching, moves = asyncio.gather(*map(numbers, matches)), iter(SOLDIERS_WIN)

    async def everyone_moves():
        cell = next(moves)
        await asyncio.gather(*(match.play(cell) for match in matches))

    for replica in (0, 1):
        await everyone_moves()
        async with stack.without("game", only=replica):
            await everyone_moves()
        await stack.until_every_game_replica_is_a_home()
    await asyncio.gather(*(match.finish() for match in matches))
    assert await watching == [list(range(1, 14))] * len(matches)


async def test_while_game_is_overloaded_new_games_are_refused_at_once_and_those_in_play_go_on(stack, guests):
    *players, newcomer = await guests(stack, 3)
    match, token = await challenged(*players), await newcomer.access_token()
    calls = [
        "Game.StartZenGame",
        "Matchmaker.Seek",
        "Matchmaker.Challenge",
        "Matchmaker.Rematch",
        "Matchmaker.AcceptChallenge",
    ]
    async with stack.planted("overloaded", "game"), socket_to(stack.web_url, token) as socket:
        await stack.until_every_game_replica_is_a_home()
        assert (await socket.ask(1, challenge={}))["refused"]["reason"] == "OVERLOADED"
        for name in calls:
            with refused("OVERLOADED") as caught:
                await call(stack.address, token, name)
            assert caught.value.retry_seconds
        assert (await match.finish()).winner == "soldiers"


async def test_the_largest_commands_do_not_break_the_batch_stream_that_others_share(stack, match):
    token, huge = await match.first.access_token(), {"gameId": match.game_id, "ply": 1, "move": "x" * 65_400}
    async with AsyncExitStack() as held:
        sockets = [await held.enter_async_context(socket_to(stack.web_url, token)) for _ in range(12)]
        for socket in sockets:
            await socket.ask(1, watch={"gameId": match.game_id})
        earlier = len(stack.replicas["gateway"][0].log.read_text())
        with stack.frozen("game"):
            await asyncio.gather(*(socket.send(2, move=huge) for socket in sockets for _ in range(32)))

        async def reasons(socket):
            return {(await socket.answer(2))["refused"]["reason"] for _ in range(32)}

        assert await asyncio.gather(*map(reasons, sockets)) == [{"BAD_MOVE"}] * 12
    assert '"silent_seconds": 0' not in stack.replicas["gateway"][0].log.read_text()[earlier:]
