"""Nests serialized protobuf messages, so that an update for many watchers is serialized only once.

This works because a serialized message is the concatenation of its serialized fields, in any order.
"""

from collections.abc import Callable

from google.protobuf.message import Message


def field(message: type[Message], name: str) -> Callable[[bytes], bytes]:
    """Returns a function that wraps bytes as the length-delimited field `name` of `message`."""
    prefixes = _Prefixes(message.DESCRIPTOR.fields_by_name[name].number)
    return lambda content: prefixes[len(content)] + content


class _Prefixes(dict[int, bytes]):
    """Caches a field's tag and length prefix, by the length of its content."""

    def __init__(self, number: int) -> None:
        self._tag = _varint(number << 3 | 2)

    def __missing__(self, length: int) -> bytes:
        head = self._tag + _varint(length)
        if length < 4096:
            self[length] = head
        return head


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
