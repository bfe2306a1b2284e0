"""The audit log of operators' actions. An action that cannot be recorded is not carried out."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from google.protobuf.message import Message
from google.protobuf.text_format import MessageToString

from t3hex.refusals import Reason, Refusal
from t3hex.v1.operations_pb2 import Action
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.errors import Outage
from t3hex_runtime.messaging.bus import Bus, redis_outages
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.telemetry.logs import log

Handler = Callable[[Any, Caller], Awaitable[Any]]

_KEPT_IN_REDIS = 2_000


class AuditStore(Protocol):
    async def put(self, action: Action) -> None:
        """Replaces any earlier version of the same action."""

    async def latest(self, count: int, before_ns: int) -> list[Action]: ...


class PostgresAuditStore:
    def __init__(self, database: Database, schema: str) -> None:
        self._database = database
        self._table = f"{schema}.actions"

    async def put(self, action: Action) -> None:
        query = (
            f"INSERT INTO {self._table} VALUES ($1, $2, $3) ON CONFLICT (action_id) DO UPDATE SET action = $3"
        )
        await self._database.rows(
            query, action.action_id, action.time.ToNanoseconds(), action.SerializeToString()
        )

    async def latest(self, count: int, before_ns: int) -> list[Action]:
        query = f"SELECT action FROM {self._table} WHERE time_ns < $1 ORDER BY time_ns DESC LIMIT $2"
        return [Action.FromString(row[0]) for row in await self._database.rows(query, before_ns, count)]


class RedisAuditStore:
    """The audit store of a service with no database. Its actions change only Redis, which may lose data anyway."""

    def __init__(self, bus: Bus, service: str) -> None:
        self._redis = bus.redis
        self._key = bus.partitions[0].key(f"actions:{service}")

    async def put(self, action: Action) -> None:
        with redis_outages():
            await self._redis.rpush(self._key, action.SerializeToString())
            await self._redis.ltrim(self._key, -_KEPT_IN_REDIS, -1)

    async def latest(self, count: int, before_ns: int) -> list[Action]:
        with redis_outages():
            versions = map(Action.FromString, await self._redis.lrange(self._key, 0, -1))
        actions = {action.action_id: action for action in versions if action.time.ToNanoseconds() < before_ns}
        return list(actions.values())[::-1][:count]


class AuditLog:
    """Records operators' calls. The gateway has no store, since the service that it forwards to records the call."""

    def __init__(self, service: str) -> None:
        self.store: AuditStore | None = None
        self._service = service

    def recording(self, method: str, handler: Handler) -> Handler:
        async def recorded(request: Any, caller: Caller) -> Any:
            if self.store is None or not caller.operator:
                return await handler(request, caller)
            action = Action(
                action_id=secrets.token_hex(8),
                operator=caller.operator,
                service=self._service,
                method=method,
                request=_summary(request),
            )
            action.time.GetCurrentTime()
            await self.store.put(action)
            try:
                response = await handler(request, caller)
            except Exception as error:
                reason = error.reason if isinstance(error, Refusal) else Reason.SERVER_FAULT
                await self._close(self.store, action, reason)
                raise
            await self._close(self.store, action, "OK")
            return response

        return recorded

    async def _close(self, store: AuditStore, action: Action, result: str) -> None:
        action.result = result
        log.info(
            "an operator acted",
            operator=action.operator,
            method=action.method,
            request=action.request,
            result=result,
        )
        with suppress(Outage):
            await store.put(action)


def _summary(request: Message) -> str:
    fields = (
        (field.name, len(value) if field.is_repeated else value) for field, value in request.ListFields()
    )
    return " ".join(f"{name}={_on_one_line(value):.200}" for name, value in fields)


def _on_one_line(value: object) -> str:
    return f"{{{MessageToString(value, as_one_line=True)}}}" if isinstance(value, Message) else repr(value)
