"""Puts encoded messages inside others, so that what many are sent is encoded only once.

A message is its encoded fields joined together, in any order.
"""

from collections.abc import Callable

from google.protobuf.message import Message


def field(message: type[Message], name: str) -> Callable[[bytes], bytes]:
    """The function that makes an encoded message, or any bytes, into that field."""
    heads = _Heads(message.DESCRIPTOR.fields_by_name[name].number)
    return lambda content: heads[len(content)] + content


class _Heads(dict[int, bytes]):
    """What comes before a field's content, by its length."""

    def __init__(self, number: int) -> None:
        self._tag = _varint(number << 3 | 2)

    def __missing__(self, length: int) -> bytes:
        head = self._tag + _varint(length)
        if length < 4096:
            self[length] = head
        return head


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
