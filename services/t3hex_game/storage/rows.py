"""Reads a log's rows in the form that `game.framed` gives them, and unpacks a packed log."""

import struct
from collections.abc import Iterator

from t3hex.log.entries import NO_HASH, Entry, chained

_HEAD = struct.Struct(">4i32s")
_PACK = 0


def entries_after(known: int, rows: bytes) -> list[Entry]:
    entries, start = [], 0
    while start < len(rows):
        number, event_length, key_length, signature_length, head = _HEAD.unpack_from(rows, start)
        key = (event := start + _HEAD.size) + event_length
        start = (signature := key + key_length) + signature_length
        if number == _PACK:
            entries += list(_unpacked(rows[event:key]))[known:]
        elif number > known:
            entries.append(Entry(rows[event:key], head, rows[key:signature].decode(), rows[signature:start]))
    return entries


def _unpacked(pack: bytes) -> Iterator[Entry]:
    """A damaged pack gives entries that fail the audit."""
    start, head = 0, NO_HASH
    while start < len(pack):
        end = start + 4 + int.from_bytes(pack[start : start + 4])
        event, start = pack[start + 4 : end], end
        yield Entry(event, head := chained(head, event))
