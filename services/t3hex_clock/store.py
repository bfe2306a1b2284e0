"""The deadlines in Redis: a sorted set of when each game is due, and a hash of each game's clock."""

from collections import defaultdict
from collections.abc import Sequence

from t3hex.times import instant
from t3hex.v1.clock_pb2 import Clock
from t3hex_runtime.messaging.bus import Bus, Partition, redis_outages

DEADLINES, _CLOCKS, _NUMBERS = "clock:deadlines", "clock:readings", "clock:numbers"

# Events arrive in any order, so an older one never replaces a newer. One that arrives after its game has been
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
# A taken game gets a short lease, so that no other replica claims it too unless this one dies.
_TAKE_DUE = """
local taken = {}
for _, game in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3] * 8)) do
    if #taken < tonumber(ARGV[3]) and redis.call('SET', KEYS[1] .. ':' .. game, 1, 'NX', 'PX', ARGV[2]) then
        taken[#taken + 1] = game
    end
end
return {taken, redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')[2]}
"""


class Store:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._redis = bus.redis

    async def set(self, clocks: Sequence[Clock]) -> None:
        """Stores the clocks, and deletes any that has no deadline."""
        arguments: dict[Partition, list[str | int | bytes]] = defaultdict(list)
        for clock in clocks:
            deadline = instant(clock.deadline) if clock.HasField("deadline") else ""
            row = clock.game_id, clock.event_number, deadline, clock.SerializeToString()
            arguments[self._bus.partition_of(clock.game_id)] += row
        with redis_outages():
            for partition, values in arguments.items():
                await self._redis.eval(_SET, 3, *_keys(partition), *values)

    async def get(self, game_id: str) -> Clock | None:
        with redis_outages():
            stored = await self._redis.hget(self._bus.partition_of(game_id).key(_CLOCKS), game_id)
        return None if stored is None else Clock.FromString(stored)

    async def take_due(
        self, partition: Partition, due_by: int, hold_ms: int, count: int
    ) -> tuple[list[str], float]:
        """Leases up to `count` overdue games. Returns their ids, and the partition's earliest deadline."""
        with redis_outages():
            taken, *earliest = await self._redis.eval(
                _TAKE_DUE, 1, partition.key(DEADLINES), due_by, hold_ms, count
            )
        return [game_id.decode() for game_id in taken], float(earliest[0] if earliest else "inf")

    async def release(self, game_id: str) -> None:
        """Shortens a game's lease, since one that is still in play after its claim may come due again at once."""
        with redis_outages():
            await self._redis.pexpire(self._bus.partition_of(game_id).key(f"{DEADLINES}:{game_id}"), 100)

    async def count(self, due_by: float = float("inf")) -> int:
        keys = [partition.key(DEADLINES) for partition in self._bus.partitions]
        with redis_outages():
            return sum([await self._redis.zcount(key, "-inf", due_by) for key in keys])

    async def drop(self, partition: Partition) -> None:
        with redis_outages():
            await self._redis.unlink(*_keys(partition))


def _keys(partition: Partition) -> list[str]:
    return [partition.key(name) for name in (DEADLINES, _CLOCKS, _NUMBERS)]
