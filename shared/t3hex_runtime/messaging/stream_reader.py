"""Reads one Redis stream as a member of a consumer group, and detects lost entries."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any

from redis import ResponseError

from t3hex_runtime.loops import forever, log_failure
from t3hex_runtime.messaging.bus import redis_outages

StreamEntry = tuple[bytes, dict[bytes, bytes]]

_BATCH = 256
_TAKE_OVER_MS = 2_000
_WAIT_MS, _IDLE_WAIT_MS = 1_000, 2_000
_FORGET_CONSUMER_MS = 3_600_000


class StreamReader:
    """Handles each batch in its own task, and then acknowledges it. Sets `gap` when entries may have been lost."""

    def __init__(
        self,
        redis: Any,
        stream: str,
        group: str,
        handle: Callable[[str, list[StreamEntry]], Awaitable[None]],
        gap: asyncio.Event,
        pause: float,
        batches_at_once: int,
    ) -> None:
        self._redis = redis
        self._stream = stream
        self._group = group
        self._handle = handle
        self._gap = gap
        self._pause = pause
        self._name = secrets.token_hex(8)
        self._joined = False
        self._next_check = 0.0
        self._last_gap: object = None
        self._in_flight: set[bytes] = set()
        self._room = asyncio.Semaphore(batches_at_once)
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        async with self._tasks:
            await forever(self._read)

    async def backlog(self) -> tuple[int, int]:
        """How many entries the group has not been given, and how many it has not acknowledged."""
        if not await self._redis.exists(self._stream) or (group := await self._own_group()) is None:
            return 0, 0
        lag = await self._redis.xlen(self._stream) if group["lag"] is None else group["lag"]
        return lag, group["pending"]

    async def _read(self) -> None:
        joined, self._joined = self._joined, False
        with redis_outages():
            if not joined:
                self._gap.set()  # Even while Redis stays away, the service keeps up by asking `game`.
                await self._join()
            if time.monotonic() >= self._next_check:
                group = await self._own_group()
                if group is None or group["pending"]:
                    await self._take_over()
                await self._look_for_gap(group)
                self._next_check = time.monotonic() + 1
            wait = _WAIT_MS if self._in_flight else _IDLE_WAIT_MS
            replies = await self._redis.xreadgroup(self._group, self._name, {self._stream: ">"}, _BATCH, wait)
        self._joined = True
        for _, entries in replies:
            await self._dispatch(entries)
            if len(entries) < _BATCH:
                await asyncio.sleep(self._pause)

    async def _join(self) -> None:
        """Creates the consumer group. Runs at start and after any failure, since Redis may have lost it."""
        try:
            await self._redis.xgroup_create(self._stream, self._group, id="0", mkstream=True)
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise
        for consumer in await self._redis.xinfo_consumers(self._stream, self._group):
            if consumer["idle"] > _FORGET_CONSUMER_MS and not consumer["pending"]:
                await self._redis.xgroup_delconsumer(self._stream, self._group, consumer["name"])
        self._gap.set()

    async def _take_over(self) -> None:
        """Claims the entries that a replica was given and has not acknowledged: it died, or it failed."""
        if (
            self._in_flight
        ):  # Claiming its own entries again shows that this replica is still at work on them.
            await self._redis.xclaim(
                self._stream, self._group, self._name, 0, list(self._in_flight), justid=True
            )
        cursor = b"0-0"
        while True:
            cursor, entries, trimmed = await self._redis.xautoclaim(
                self._stream, self._group, self._name, _TAKE_OVER_MS, cursor, _BATCH
            )
            if trimmed:
                self._gap.set()
            await self._dispatch(entries)
            if cursor == b"0-0":
                return

    async def _look_for_gap(self, group: Any) -> None:
        """Sets `gap` if the group's last delivered entry has been trimmed, since unread ones may have been too."""
        stream = await self._redis.xinfo_stream(self._stream)
        given = group["last-delivered-id"] if group else b"0-0"
        oldest = stream["first-entry"][0] if stream["length"] else stream["last-generated-id"]
        trimmed = stream["entries-added"] > stream["length"]
        if trimmed and _order(given) < _order(oldest) and (given, oldest) != self._last_gap:
            self._last_gap = (given, oldest)
            self._gap.set()

    async def _own_group(self) -> Any:
        groups = await self._redis.xinfo_groups(self._stream)
        return next((group for group in groups if group["name"].decode() == self._group), None)

    async def _dispatch(self, entries: list[StreamEntry]) -> None:
        if entries:
            await self._room.acquire()
            self._tasks.create_task(self._work_on(entries))

    async def _work_on(self, entries: list[StreamEntry]) -> None:
        """Handles and acknowledges a batch. One that fails stays pending, and is claimed again later."""
        entry_ids = {entry_id for entry_id, _ in entries}
        self._in_flight |= entry_ids
        try:
            await self._handle(self._stream, entries)
            with redis_outages():
                await self._redis.xack(self._stream, self._group, *entry_ids)
        except Exception as error:
            log_failure(f"consuming {self._stream}", error)
        finally:
            self._in_flight -= entry_ids
            self._room.release()


def _order(entry_id: bytes) -> tuple[int, ...]:
    return tuple(map(int, entry_id.split(b"-")))
