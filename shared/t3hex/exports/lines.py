"""JSON lines, however a text editor or a mail program has saved them."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from t3hex.records.decoding import decode_text
from t3hex.refusals import Reason, Refusal

T = TypeVar("T")

MAX_BYTES = 1024 * 1024


class Line(NamedTuple):
    """`fields` is None if the line is not one JSON object."""

    number: int
    length: int
    fields: dict[str, Any] | None


def json_lines(chunks: Iterable[bytes]) -> Iterator[Line]:
    """From the first line that looks like JSON, so a title may stand above it. Blank lines are left out."""
    begun = False
    for number, text in enumerate(_text_lines(chunks), 1):
        text = text.strip().lstrip("\ufeff")
        if text and (begun := begun or text.startswith("{")):
            yield Line(number, len(text), _parsed(text))


def read_each(data: bytes, what: str, build: Callable[[dict[str, Any]], T]) -> list[T]:
    """One value from every line, or a refusal that names the first line that does not hold one."""
    values = []
    for line in json_lines([data]):
        try:
            values.append(build(line.fields or {}))
        except (LookupError, TypeError, ValueError):
            raise Refusal(Reason.BAD_RECORD, f"Line {line.number} is not a {what}.") from None
    if not values:
        raise Refusal(Reason.BAD_RECORD, f"It holds no {what}.")
    return values


def _text_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """UTF-8 is read as it comes, so that a file of any size needs little memory."""
    chunks = iter(chunks)
    head = next(chunks, b"")
    if b"\0" in head[:4096]:
        head, chunks = decode_text(b"".join([head, *chunks])).encode(errors="replace"), iter(())
    unfinished = b""
    for chunk in chain([head], chunks):
        *lines, unfinished = (unfinished + chunk).splitlines(keepends=True) or [b""]
        yield from (line.decode(errors="replace") for line in lines)
        if len(unfinished) > MAX_BYTES:
            raise Refusal(Reason.BAD_RECORD, "A line is over 1 MiB long.")
    yield unfinished.decode(errors="replace")


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a name given twice, a person would read one value and a program check the other."""
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise ValueError
    return fields
