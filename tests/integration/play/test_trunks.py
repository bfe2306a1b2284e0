"""The gateway passes `Play` streams to `game` as the lines of a trunk, and each is still a call of its own."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from t3hex.v1 import game_pb2 as pb
from t3hex.v1.trunk_pb2 import CarryRequest, Frame, LineOpened
from tests.support.calls import call, challenged, opened, refused
from tests.support.games import SOLDIERS_WIN
from tests.support.stacks import eventually


def watch(game_id, tag=1):
    return pb.PlayRequest(tag=tag, watch=pb.WatchGameRequest(game_id=game_id, from_event_number=1))


async def streams_at(stack, service):
    async with stack.operator() as operator:
        replicas = await operator.status()
    return [int(replica.measures["open_streams"]) for replica in replicas if replica.service == service]


async def test_streams_are_spread_over_the_replicas_share_a_trunk_to_each_and_leave_nothing_open(
    stack, guests
):
    [client] = await guests(stack, 1)
    game, token = await client.play_zen("calm", side="soldiers"), await client.access_token()

    async def are_open(count):
        shares = await streams_at(stack, "game")
        # The gateway's health checks take their turns among the replicas too, so the shares may differ.
        return len(shares) == 2 and sum(shares) == count and min(shares) >= count // 4

    async with stack.without("bot", "clock"):  # They have streams of their own.
        await eventually(lambda: are_open(0))
        async with AsyncExitStack() as held:
            for _ in range(6):
                stream = await held.enter_async_context(opened(stack.address, token, "Game.Play"))
                await stream.write(watch(game.game_id))
                await stream.read()
            await eventually(lambda: are_open(6 + 2))
        await eventually(lambda: are_open(0))


async def test_promise_8_a_line_is_refused_without_a_token_and_the_gateway_offers_no_trunk(stack):
    with refused("TOKEN_MISSING"):
        await call(stack.address, "", "Game.Play", iter([watch("a" * 16)]))
    with pytest.raises(AssertionError, match="UNIMPLEMENTED"):
        await call(stack.address, "", "Trunk.Carry", iter([]))


async def test_a_line_carries_far_more_than_its_window_both_ways_in_order(stack, guests):
    match = await challenged(*await guests(stack))
    await match.finish()
    requests = iter([watch(match.game_id, tag) for tag in range(400)])
    responses = await call(stack.address, await match.first.access_token(), "Game.Play", requests)
    numbers = {tag: [] for tag in range(400)}
    for answer in (answer for response in responses for answer in response.answers):
        numbers[answer.tag] += [event.number for event in answer.update.events]
    assert all(seen == list(range(1, len(SOLDIERS_WIN) + 3)) for seen in numbers.values())


@pytest.mark.parametrize(
    ("frames", "saying"),
    [
        ([Frame(line=1, message=bytes(40_000))] * 3, "credit"),
        ([Frame(line=1, opened=LineOpened())], "already open"),
    ],
)
async def test_a_trunk_that_breaks_its_rules_is_refused(stack, frames, saying):
    request = CarryRequest(frames=[Frame(line=1, opened=LineOpened()), *frames])
    with refused("BAD_REQUEST", saying):
        await asyncio.wait_for(call(stack.addresses("game")[0], "", "Trunk.Carry", iter([request])), 30)
