"""Reads JSON lines, tolerating what text editors and mail programs do to them."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from t3hex.records.decoding import decode_chunks, decode_text
from t3hex.refusals import Reason, Refusal

T = TypeVar("T")

MAX_BYTES = 1024 * 1024


class Line(NamedTuple):
    """`fields` is None if the line is not one JSON object."""

    number: int
    length: int
    fields: dict[str, Any] | None


def json_lines(chunks: Iterable[bytes]) -> Iterator[Line]:
    """Yields the lines, skipping blank ones, Markdown fences and any title above the first JSON."""
    begun = False
    for number, text in enumerate(_text_lines(chunks), 1):
        text = text.strip().lstrip("\ufeff")
        if text and not text.startswith("```") and (begun := begun or "{" in text):
            yield Line(number, len(text), _parsed(text))


def read_each(data: bytes, what: str, build: Callable[[dict[str, Any]], T]) -> list[T]:
    """Builds a value from each line, or from a file of one indented object. A refusal names the bad line."""
    lines = list(json_lines([data]))
    if whole := _parsed(decode_text(data)):
        lines = [Line(1, len(data), whole)]
    values = []
    for line in lines:
        try:
            values.append(build(line.fields or {}))
        except (LookupError, TypeError, ValueError):
            why = "it lacks a field, or has a bad value" if line.fields else "it must be one JSON object"
            raise Refusal(Reason.BAD_RECORD, f"Line {line.number} is not a {what}: {why}.") from None
    if not values:
        raise Refusal(Reason.BAD_RECORD, f"It holds no {what}.")
    return values


def _text_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Splits a stream into lines as it arrives, so that a file of any size needs little memory."""
    newlines, unfinished = io.IncrementalNewlineDecoder(None, translate=True), ""
    for text in decode_chunks(chunks):
        *lines, unfinished = (unfinished + newlines.decode(text)).split("\n")
        yield from lines
        if len(unfinished) > MAX_BYTES:
            raise Refusal(Reason.BAD_RECORD, "A line is over 1 MiB long.")
    yield unfinished


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Rejects duplicate keys, with which a person could read one value while the audit checks the other."""
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise ValueError
    return fields
