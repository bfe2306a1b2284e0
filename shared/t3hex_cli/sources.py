"""The files that commands are given."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from t3hex.ids import is_id
from t3hex.refusals import Reason, Refusal
from t3hex_cli.output import printable

T = TypeVar("T")

_CHUNK_BYTES = 64 * 1024
_MOST_AT_ONCE = 256 * 1024 * 1024


def is_game_id(argument: str) -> bool:
    """Whether the argument is a game id. An existing file of that name takes precedence."""
    return is_id(argument) and not Path(argument).exists()


def chunks_of(argument: str) -> Iterator[bytes]:
    """Reads a file in chunks. `-` is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if argument == "-" else Path(argument).open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
    except FileNotFoundError:
        raise Refusal(Reason.BAD_RECORD, "There is no such file, and it is not a game id.") from None
    except OSError as error:
        raise Refusal(Reason.BAD_RECORD, f"It cannot be read: {error.strerror}.") from None


def whole(chunks: Iterator[bytes]) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > _MOST_AT_ONCE:
            raise Refusal(Reason.BAD_RECORD, "It is over 256 MiB long. Split it.")
    return bytes(data)


def read_file(file: Path, read: Callable[[bytes], T]) -> T:
    """Parses a whole file with `read`, and adds the file's name to any refusal."""
    try:
        return read(whole(chunks_of(str(file))))
    except Refusal as refusal:
        raise Refusal(refusal.reason, f"{printable(str(file))}: {refusal.message}") from None
