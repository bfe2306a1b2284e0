"""The deadlines in Redis: a sorted set of when each game is due, and a hash of how each clock stands."""

from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis

from t3hex.times import instant
from t3hex.v1.clock_pb2 import Clock
from t3hex_runtime.redis_client import redis_outages

# The braces keep the keys in one Redis Cluster slot.
DEADLINES = "t3hex:{clock}:deadlines"
_CLOCKS = "t3hex:{clock}:clocks"
_NUMBERS = "t3hex:{clock}:numbers"
_KEYS = [DEADLINES, _CLOCKS, _NUMBERS]

# Facts arrive in any order, so an older one never replaces a newer. One that arrives after its game has been
# forgotten brings the deadline back, and the claim that follows removes it again.
_SET = """
for i = 1, #ARGV, 4 do
    local game, number, deadline, clock = unpack(ARGV, i, i + 3)
    if deadline == '' then
        redis.call('ZREM', KEYS[1], game)
        redis.call('HDEL', KEYS[2], game)
        redis.call('HDEL', KEYS[3], game)
    elseif tonumber(number) >= tonumber(redis.call('HGET', KEYS[3], game) or 0) then
        redis.call('ZADD', KEYS[1], deadline, game)
        redis.call('HSET', KEYS[2], game, clock)
        redis.call('HSET', KEYS[3], game, number)
    end
end
"""
_TAKE_DUE = """
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, game in ipairs(due) do
    redis.call('ZADD', KEYS[1], ARGV[2], game)
end
return due
"""


class Store:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._set = redis.register_script(_SET)
        self._take_due = redis.register_script(_TAKE_DUE)

    async def set(self, clocks: Sequence[Clock]) -> None:
        """A clock with no deadline is forgotten."""
        arguments: list[str | int | bytes] = []
        for clock in clocks:
            deadline = instant(clock.deadline) if clock.HasField("deadline") else ""
            arguments += [clock.game_id, clock.event_number, deadline, clock.SerializeToString()]
        with redis_outages():
            await self._set(_KEYS, arguments)

    async def get(self, game_id: str) -> Clock | None:
        with redis_outages():
            stored = await self._redis.hget(_CLOCKS, game_id)
        return None if stored is None else Clock.FromString(stored)

    async def take_due(self, due_by: int, put_off_to: int, count: int) -> list[str]:
        """Puts off the games that it returns, so that they come due again if this replica dies."""
        with redis_outages():
            return [game_id.decode() for game_id in await self._take_due(_KEYS, [due_by, put_off_to, count])]

    async def count(self) -> int:
        with redis_outages():
            return int(await self._redis.zcard(DEADLINES))

    async def drop_all(self) -> None:
        with redis_outages():
            await self._redis.unlink(*_KEYS)
