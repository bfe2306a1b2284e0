"""The clock's claims, against a stand-in for `game` that counts its calls."""

import asyncio
from contextlib import asynccontextmanager

import grpc
import pytest

from t3hex import Reason, Refusal
from t3hex.client.rpc.transport import open_channel
from t3hex.v1 import game_internal_pb2 as pb
from t3hex.v1.game_internal_pb2_grpc import (
    GameInternalServiceServicer,
    add_GameInternalServiceServicer_to_server,
)
from t3hex.v1.game_pb2 import Game
from t3hex_clock.claims import MOST_IDLE_CALLS, SPARE_CALLS, Claims
from t3hex_runtime.errors import Outage
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.rpc.statuses import refuse
from tests.support.calls import outcome_of, refused
from tests.support.stacks import eventually


class StandIn(GameInternalServiceServicer):
    def __init__(self, *, failing=False):
        self.accepted, self.open, self.failing = 0, set(), failing

    async def ClaimTimeouts(self, requests, context):
        self.accepted += 1
        self.open.add(context)
        try:
            async for request in requests:
                match "refused" if self.failing else request.game_id:
                    case "unknown":
                        await refuse(context, Refusal(Reason.GAME_NOT_FOUND, "There is no such game."))
                    case "refused":
                        await refuse(context, Outage("its database", None))
                    case "unanswered":
                        await asyncio.Future()
                    case "hung up":
                        return
                yield pb.ClaimTimeoutsResponse(game=Game(game_id=request.game_id))
        finally:
            self.open.discard(context)


@pytest.fixture
def game():
    return StandIn()


@asynccontextmanager
async def serving(game):
    server = grpc.aio.server()
    add_GameInternalServiceServicer_to_server(game, server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        await server.stop(None)


@pytest.fixture
async def claims(game):
    async with serving(game) as address, open_channel(address) as channel:
        claims = Claims(Peer("game", channel, "a credential"))
        await claims.keep_spares()
        await eventually(lambda: len(game.open) == SPARE_CALLS)
        yield claims


async def test_a_claim_needs_no_new_call(claims, game):
    for game_id in map(str, range(3 * SPARE_CALLS)):
        assert (await claims.claim(game_id)).game_id == game_id
        await claims.keep_spares()
    assert game.accepted == SPARE_CALLS


async def test_a_burst_of_claims_gets_its_own_answers_and_leaves_few_calls_open(claims, game):
    game_ids = list(map(str, range(3 * MOST_IDLE_CALLS)))
    assert [each.game_id for each in await asyncio.gather(*map(claims.claim, game_ids))] == game_ids
    await eventually(lambda: len(game.open) == MOST_IDLE_CALLS)


async def test_a_claim_for_an_unknown_game_is_refused_and_its_call_is_replaced(claims, game):
    with refused("GAME_NOT_FOUND"):
        await claims.claim("unknown")
    await claims.keep_spares()
    await eventually(lambda: (game.accepted, len(game.open)) == (SPARE_CALLS + 1, SPARE_CALLS))


@pytest.mark.parametrize("game_id", ["refused", "unanswered", "hung up"])
async def test_after_an_outage_the_next_claim_is_free_to_reach_another_replica(
    claims, game, game_id, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(Outage, match="its game service"):
        patch.setattr("t3hex_clock.claims.CALL_SECONDS", 0.2)
        await claims.claim(game_id)
    await eventually(lambda: not game.open)
    assert (await claims.claim("next")).game_id == "next"


async def test_idle_calls_are_renewed_so_that_a_replica_that_joins_later_gets_its_share(claims, game):
    first = set(game.open)
    for _ in range(SPARE_CALLS):
        await claims.retire_one()
        await claims.keep_spares()
    await eventually(lambda: len(game.open) == SPARE_CALLS and first.isdisjoint(game.open))


async def test_retries_do_not_fall_into_step_with_the_channel_and_keep_reaching_a_failing_replica():
    one, other = StandIn(), StandIn()
    async with serving(one) as first, serving(other) as second, open_channel(f"{first},{second}") as channel:
        claims = Claims(Peer("game", channel, "a credential"))

        async def both_are_reached():
            await claims.retire_one()
            await claims.keep_spares()
            return one.open and other.open

        async def is_answered():
            await claims.keep_spares()
            return await outcome_of(claims.claim("due")) != "UNAVAILABLE"

        await eventually(both_are_reached)
        for failing in (one, other):  # In step, every first spare would lead to one of the two.
            one.failing, other.failing = failing is one, failing is other
            await outcome_of(claims.claim("refused"))
            await eventually(is_answered)
