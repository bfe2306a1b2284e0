"""Converts between whole milliseconds and protobuf's `Timestamp` and `Duration`."""

from datetime import datetime
from functools import lru_cache
from typing import overload

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

from t3hex.log.events import Instant


def timestamp(time: int) -> Timestamp:
    return Timestamp(seconds=time // 1000, nanos=time % 1000 * 1_000_000)


def stamp(time: datetime | None) -> Timestamp | None:
    return None if time is None else timestamp(round(time.timestamp() * 1000))


@overload
def duration(span: int) -> Duration: ...
@overload
def duration(span: int | None) -> Duration | None: ...
def duration(span: int | None) -> Duration | None:
    return None if span is None else Duration(seconds=span // 1000, nanos=span % 1000 * 1_000_000)


def set_time(field: Timestamp | Duration, time: int) -> None:
    """Sets a time field in place, which is faster than building a message and copying it."""
    field.seconds, field.nanos = time // 1000, time % 1000 * 1_000_000


def encoded_time(time: int) -> bytes:
    """A serialized `Timestamp` or `Duration`, which have the same fields, joined from cached halves."""
    return _encoded_part(time - time % 1000) + _encoded_part(time % 1000)


@lru_cache(8192)
def _encoded_part(time: int) -> bytes:
    return timestamp(time).SerializeToString()


def instant(time: Timestamp) -> Instant:
    return Instant(time.seconds * 1000 + time.nanos // 1_000_000)


def millis(span: Duration) -> int:
    return span.seconds * 1000 + span.nanos // 1_000_000
