"""Consumes one event stream from every partition, with dead letters and a catch-up for lost entries."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Protocol

from google.protobuf.message import DecodeError

from t3hex.ids import is_id
from t3hex.v1.game_internal_pb2 import PublishedBatch, PublishedEvent
from t3hex.v1.operations_pb2 import SetAsideEntry
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.messaging.bus import Bus, Partition, redis_outages
from t3hex_runtime.messaging.event_streams import FIELD
from t3hex_runtime.messaging.stream_reader import StreamEntry, StreamReader
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import log
from t3hex_runtime.telemetry.metrics import Measure

_MOST_DEAD_LETTERS = 1_000
# Covers the one loss that goes undetected: a replica saw a gap, and died before it had caught up.
_CATCH_UP_ANYWAY_SECONDS = 300

_LAG = Measure("consumer_lag", "Stream entries not yet read.", 1_000, "It is {:,.0f} entries behind.")
_PENDING = Measure(
    "consumer_pending", "Stream entries read but not yet done.", 1_000, "{:,.0f} entries are not done."
)
_DEAD_LETTERS = Measure(
    "set_aside_entries",
    "Unreadable stream entries.",
    0,
    "Dead letters: {:,.0f}. See 't3hex admin set-aside'.",
)


class EventHandler(Protocol):
    """A service's side of a stream. It must be idempotent: events may come twice, late or out of order."""

    async def handle_events(self, events: Sequence[PublishedEvent]) -> None:
        """Acts on games that have changed."""

    async def catch_up(self, partition: Partition) -> None:
        """Asks `game` for whatever one partition's stream may have dropped."""


class Consumer:
    def __init__(
        self, bus: Bus, stream: str, service: str, handler: EventHandler, pause: float, batches: int
    ) -> None:
        self._redis = bus.redis
        self._service = service
        self._handler = handler
        self._dead_key = bus.partitions[0].key(f"set-aside:{service}")
        self._gaps = {partition: asyncio.Event() for partition in bus.partitions}
        self._readers = [
            StreamReader(
                bus.redis, each.key(stream), service, partial(self._handle, gap), gap, pause, batches
            )
            for each, gap in self._gaps.items()
        ]

    async def run(self) -> None:
        await asyncio.gather(
            *map(self._keep_catching_up, self._gaps), *(reader.run() for reader in self._readers)
        )

    def catch_up_soon(self) -> None:
        for gap in self._gaps.values():
            gap.set()

    async def measure(self) -> dict[Measure, float]:
        with redis_outages():
            lags, pending = zip(*[await reader.backlog() for reader in self._readers], strict=True)
            dead = await self._redis.xlen(self._dead_key)
        return {_LAG: sum(lags), _PENDING: sum(pending), _DEAD_LETTERS: dead}

    async def dead_letters(self) -> list[SetAsideEntry]:
        with redis_outages():
            return [
                SetAsideEntry(
                    service=self._service,
                    stream=kept[b"stream"],
                    entry_id=kept[b"entry"],
                    content=kept[FIELD][:4096],
                )
                for _, kept in await self._redis.xrange(self._dead_key, count=100)
            ]

    async def retry_dead_letters(self, *, discard: bool) -> tuple[int, int]:
        """Handles the dead letters again. Returns how many were readable this time, and how many were not."""
        with redis_outages():
            entries = await self._redis.xrange(self._dead_key)
            read = {entry[0]: events for entry in entries if (events := _events_in(entry))}
            await self._handler.handle_events([event for events in read.values() for event in events])
            if done := [entry_id for entry_id, _ in entries if discard or entry_id in read]:
                await self._redis.xdel(self._dead_key, *done)
        return len(read), len(entries) - len(read)

    async def _keep_catching_up(self, partition: Partition) -> None:
        async def catch_up() -> None:
            await self._handler.catch_up(partition)
            await wait_and_clear(self._gaps[partition], _CATCH_UP_ANYWAY_SECONDS)

        await forever(catch_up, pause=0.5)

    async def _handle(self, gap: asyncio.Event, stream: str, entries: list[StreamEntry]) -> None:
        read = [(entry, _events_in(entry)) for entry in entries]
        events = [event for _, held in read for event in held]
        with ExitStack() as spans:
            for event in (event for event in events if tracing.is_on() and event.traceparent):
                spans.enter_context(tracing.span(f"{self._service} follows", event.traceparent))
                event.traceparent = tracing.traceparent()
            await self._handler.handle_events(events)
        for entry_id, fields in (entry for entry, held in read if not held):
            log.error("an unreadable entry became a dead letter", stream=stream, entry=entry_id.decode())
            kept = {FIELD: fields.get(FIELD, b""), b"stream": stream, b"entry": entry_id}
            with redis_outages():
                await self._redis.xadd(self._dead_key, kept, maxlen=_MOST_DEAD_LETTERS)
            gap.set()


def _events_in(entry: StreamEntry) -> list[PublishedEvent]:
    """Decodes an entry's events. Returns none if any of them is unreadable."""
    try:
        events = list(PublishedBatch.FromString(entry[1][FIELD]).events)
    except (DecodeError, KeyError):
        return []
    return events if all(is_id(event.game.game_id) for event in events) else []
