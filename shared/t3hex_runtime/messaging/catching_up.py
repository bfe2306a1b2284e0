"""Makes good what one partition's streams have lost."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from t3hex.v1.game_internal_pb2 import ListGamesInPlayRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_runtime.messaging.bus import Bus, Partition, redis_outages
from t3hex_runtime.rpc.peers import Peer, pages_of_games

_LEASE_MS = 2_000
# The hash counts how often the job has been asked for, and how many of those requests a finished run covers.
_BEGIN = """
if tonumber(redis.call('HGET', KEYS[1], 'covered') or 0) >= tonumber(ARGV[1]) then return -1 end
if not redis.call('SET', KEYS[2], ARGV[2], 'NX', 'PX', ARGV[3]) then return 0 end
return redis.call('HINCRBY', KEYS[1], 'asked', 1)
"""
_RENEW = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end"
_END = """
if redis.call('GET', KEYS[2]) == ARGV[1] then
    redis.call('DEL', KEYS[2])
    redis.call('HSET', KEYS[1], 'covered', ARGV[2])
end
"""


def games_in_play(game: Peer, partition: Partition, player_id: str = "") -> AsyncIterator[list[Game]]:
    """A partition's games in play, or a player's among them, a page at a time."""
    method = GameInternalServiceStub(game.channel).ListGamesInPlay
    request = ListGamesInPlayRequest(partition=partition.message(), player_id=player_id)
    return pages_of_games(game, method, request)


async def once(bus: Bus, partition: Partition, job: str, steps: AsyncGenerator[None]) -> None:
    """Returns when some replica has run the job from start to end since this call. Replicas that wait share a run."""
    counts, lease, own = partition.key(job), partition.key(f"{job}:lease"), secrets.token_hex(8)
    with redis_outages():
        async with aclosing(steps):
            ticket = await bus.redis.hincrby(counts, "asked")
            while not (covers := await bus.redis.eval(_BEGIN, 2, counts, lease, ticket, own, _LEASE_MS)):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            if covers > 0:
                async for _ in steps:
                    await bus.redis.eval(_RENEW, 1, lease, own, _LEASE_MS)
                await bus.redis.eval(_END, 2, counts, lease, own, covers)
