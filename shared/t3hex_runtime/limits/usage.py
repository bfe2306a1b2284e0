"""Stores through which a service's replicas share each caller's usage of a limit."""

import secrets
from collections.abc import Mapping
from typing import Protocol

from t3hex_runtime.messaging.bus import Bus, redis_outages
from t3hex_runtime.postgres.database import Database


class SharedUsage(Protocol):
    async def exchange(self, own: Mapping[str, int], seconds: float) -> dict[str, int]:
        """Stores this replica's amounts for `seconds`, and returns the sum of the other replicas' amounts."""


class PostgresUsage:
    def __init__(self, database: Database, schema: str) -> None:
        self._database = database
        self._table = f"{schema}.usage"
        self._replica = secrets.token_hex(8)

    async def exchange(self, own: Mapping[str, int], seconds: float) -> dict[str, int]:
        query = f"""
        WITH posted AS (
            INSERT INTO {self._table}
            SELECT key, $3, amount, now() + $4 * interval '1 s'
            FROM unnest($1::text[], $2::integer[]) AS own (key, amount)
            ON CONFLICT (key, replica) DO UPDATE SET amount = excluded.amount, expire_time = excluded.expire_time
        )
        SELECT key, sum(amount) FROM {self._table}
        WHERE key = ANY($1) AND replica <> $3 AND expire_time > now() GROUP BY key
        """
        rows = await self._database.rows(query, list(own), list(own.values()), self._replica, seconds)
        return {row[0]: row[1] for row in rows}

    async def forget_old(self) -> None:
        await self._database.rows(
            f"DELETE FROM {self._table} WHERE expire_time < now() - interval '1 minute'"
        )


class RedisUsage:
    """The usage store of a service with no database. A key's amounts expire together, so it suits only rates."""

    def __init__(self, bus: Bus, service: str) -> None:
        self._bus = bus
        self._service = service
        self._replica = secrets.token_hex(8)

    async def exchange(self, own: Mapping[str, int], seconds: float) -> dict[str, int]:
        others = {}
        with redis_outages():
            for key, amount in own.items():
                name = self._bus.partition_of(key).key(f"usage:{self._service}:{key}")
                pipeline = self._bus.redis.pipeline(transaction=False)
                pipeline.hset(name, self._replica, amount).expire(name, int(seconds)).hvals(name)
                *_, amounts = await pipeline.execute()
                others[key] = sum(map(int, amounts)) - amount
        return others
