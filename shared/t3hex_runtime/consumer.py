"""Reads one stream of facts as one of a group of replicas, and recovers whatever Redis loses."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from typing import Any, Protocol

from google.protobuf.message import DecodeError
from redis import ResponseError
from redis.asyncio import Redis

from t3hex.ids import is_id
from t3hex.v1.game_internal_pb2 import Fact
from t3hex.v1.game_pb2 import Game
from t3hex_runtime.facts import FIELD
from t3hex_runtime.logs import log
from t3hex_runtime.loops import Bell, forever, log_failure
from t3hex_runtime.redis_client import redis_outages

StreamEntry = tuple[bytes, dict[bytes, bytes]]

_BATCH = 256
_BATCHES_AT_ONCE = 256
_TAKE_OVER_MS = 2_000
_FORGET_CONSUMER_MS = 3_600_000
_SET_ASIDE_LENGTH = 1_000
# Covers the one loss that nothing reports: a replica that saw a gap, and died before it had caught up.
_CATCH_UP_ANYWAY_SECONDS = 300


class Follower(Protocol):
    """Both methods may be given the same game twice, late or out of order."""

    async def follow(self, games: Sequence[Game]) -> None:
        """Acts on games that have changed."""

    async def catch_up(self) -> None:
        """Asks `game` for whatever the stream may have dropped."""


def set_aside_stream(group: str) -> str:
    return f"t3hex:set-aside:{group}"


class Consumer:
    def __init__(self, redis: Redis, stream: str, group: str, follower: Follower) -> None:
        self._redis: Any = redis
        self._stream = stream
        self._group = group
        self._follower = follower
        self._name = secrets.token_hex(8)
        self._joined = False
        self._next_check = 0.0
        self._last_gap: object = None
        self._gap = Bell()
        self._in_hand: set[bytes] = set()
        self._room = asyncio.Semaphore(_BATCHES_AT_ONCE)
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        async with self._tasks:
            self._tasks.create_task(forever(self._catch_up))
            await forever(self._read)

    def catch_up_soon(self) -> None:
        self._gap.ring()

    async def _catch_up(self) -> None:
        await self._follower.catch_up()
        await self._gap.wait(_CATCH_UP_ANYWAY_SECONDS)

    async def _read(self) -> None:
        joined, self._joined = self._joined, False
        with redis_outages():
            if not joined:
                await self._join()
            if time.monotonic() >= self._next_check:
                await self._take_over()
                await self._look_for_gap()
                self._next_check = time.monotonic() + 1
            replies = await self._redis.xreadgroup(
                self._group, self._name, {self._stream: ">"}, _BATCH, 1_000
            )
        self._joined = True
        for _, entries in replies:
            await self._dispatch(entries)

    async def _join(self) -> None:
        """Runs at the start and after any failure, when Redis may have lost anything."""
        try:
            await self._redis.xgroup_create(self._stream, self._group, id="0", mkstream=True)
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise
        for consumer in await self._redis.xinfo_consumers(self._stream, self._group):
            if consumer["idle"] > _FORGET_CONSUMER_MS and not consumer["pending"]:
                await self._redis.xgroup_delconsumer(self._stream, self._group, consumer["name"])
        self._gap.ring()

    async def _take_over(self) -> None:
        """Claims the entries that a replica was given and has not acknowledged: it died, or it failed."""
        if self._in_hand:  # Claiming its own entries again shows that this replica is still at work on them.
            await self._redis.xclaim(
                self._stream, self._group, self._name, 0, list(self._in_hand), justid=True
            )
        cursor = b"0-0"
        while True:
            cursor, entries, trimmed = await self._redis.xautoclaim(
                self._stream, self._group, self._name, _TAKE_OVER_MS, cursor, _BATCH
            )
            if trimmed:
                self._gap.ring()
            await self._dispatch(entries)
            if cursor == b"0-0":
                return

    async def _look_for_gap(self) -> None:
        """Entries may have been trimmed unread if the last one that the group was given is itself gone."""
        groups = await self._redis.xinfo_groups(self._stream)
        stream = await self._redis.xinfo_stream(self._stream)
        given = next(
            (group["last-delivered-id"] for group in groups if group["name"].decode() == self._group), b"0-0"
        )
        oldest = stream["first-entry"][0] if stream["length"] else stream["last-generated-id"]
        trimmed = stream["entries-added"] > stream["length"]
        if trimmed and _order(given) < _order(oldest) and (given, oldest) != self._last_gap:
            self._last_gap = (given, oldest)
            self._gap.ring()

    async def _dispatch(self, entries: list[StreamEntry]) -> None:
        if entries:
            await self._room.acquire()
            self._tasks.create_task(self._handle(entries))

    async def _handle(self, entries: list[StreamEntry]) -> None:
        """A batch that fails stays pending, and is taken over like a dead replica's."""
        entry_ids = {entry_id for entry_id, _ in entries}
        self._in_hand |= entry_ids
        try:
            games = [(entry, _game_in(entry)) for entry in entries]
            await self._follower.follow([game for _, game in games if game is not None])
            with redis_outages():
                for entry in (entry for entry, game in games if game is None):
                    await self._set_aside(entry)
                await self._redis.xack(self._stream, self._group, *entry_ids)
        except Exception as error:
            log_failure(f"following {self._stream}", error)
        finally:
            self._in_hand -= entry_ids
            self._room.release()

    async def _set_aside(self, entry: StreamEntry) -> None:
        entry_id, fields = entry
        log.error("an unreadable entry was set aside", stream=self._stream, entry=entry_id.decode())
        record = {**fields, b"stream": self._stream, b"entry": entry_id}
        await self._redis.xadd(set_aside_stream(self._group), record, maxlen=_SET_ASIDE_LENGTH)
        self._gap.ring()


def _game_in(entry: StreamEntry) -> Game | None:
    try:
        game = Fact.FromString(entry[1][FIELD]).game
    except (DecodeError, KeyError):
        return None
    return game if is_id(game.game_id) else None


def _order(entry_id: bytes) -> tuple[int, ...]:
    return tuple(map(int, entry_id.split(b"-")))
