"""Reads games that are JSON objects, such as the ones that `--json` prints."""

import json
import re
from collections.abc import Iterator

from t3hex.records.limits import at, bad_record, byte_length, check_length
from t3hex.records.lists.fields import field_key, is_remark, read_size
from t3hex.records.lists.move_lists import read_lists
from t3hex.records.lists.statements import Statement, Topic, read_field
from t3hex.records.lists.typed_lines import Line, read_moves
from t3hex.records.record import Record
from t3hex.refusals import Refusal, quoted

# Objects that are not quite JSON are found too, so that they are refused and not skipped as remarks in braces.
OBJECT = re.compile(
    r"^[^\S\n]*+\[?[^\S\n]*+(?=\{\s*+[\"'\u201c][^\n:]{1,100}:)|(?=\{[^{}]*?\bmoves\W{0,2}:)",
    re.MULTILINE | re.IGNORECASE,
)

_NEXT_OBJECT = re.compile(r"[\s,\[\]]*+(?=\{)")

Fields = list[tuple[str, object]]


class _Object(Fields):
    """An object's fields in order, so that a repeated one is seen."""


def read_json(text: str, size: int | None) -> Iterator[Record | Refusal]:
    line = 1
    # An error takes time in proportion to its offset, so each line of JSON Lines is decoded apart.
    for part in re.split(r"\n(?=\{)", text):
        yield from _read_objects(part, size, line)
        line += part.count("\n") + 1


def _read_objects(text: str, size: int | None, line: int) -> Iterator[Record | Refusal]:
    decoder, counted = json.JSONDecoder(object_pairs_hook=_Object), 0
    start = _NEXT_OBJECT.match(text) or OBJECT.search(text)
    while start:
        opening = start.end()
        line, counted = line + text.count("\n", counted, opening), opening
        try:
            fields, end = decoder.raw_decode(text, opening)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "It is too large or too deep"
            yield at(
                f"Line {line}", bad_record(f"The object is not valid JSON. {cause.removesuffix(' at')}.")
            )
            return
        try:
            check_length(byte_length(text[opening:end]))
            yield from read_lists(_lines(fields, line), size)
        except Refusal as refusal:
            yield at(f"Line {line}", refusal)
        start = _NEXT_OBJECT.match(text, end) or OBJECT.search(text, end)


def _lines(fields: Fields, number: int) -> list[Line]:
    """The object as a typed list would have it."""
    title, moves = Line(number, 0, []), None
    seen: set[str] = set()
    for label, value in fields:
        key = field_key(label)
        if key in seen:
            raise bad_record(f"The field {quoted(label)} is given twice.")
        seen.add(key)
        if value is None:
            continue
        if key == "moves":
            moves = read_moves(_text(label, value))
        elif key == "size":
            title = title._replace(size=read_size(_text(label, value)))
        else:
            dice = title.dice or (key == "variant" and "dice" in _text(label, value).lower())
            title = title._replace(dice=dice, statements=(*title.statements, *_statements(key, label, value)))
    if moves is None:
        raise bad_record("The object has no field 'moves'.")
    # `to_move` is about the last position, so it goes below the moves.
    above = tuple(each for each in title.statements if each.topic is not Topic.TURN)
    below = tuple(each for each in title.statements if each.topic is Topic.TURN)
    return [
        title._replace(statements=above),
        moves._replace(number=number),
        Line(number, 0, [], statements=below),
    ]


def _statements(key: str, label: str, value: object) -> Iterator[Statement]:
    if key == "start" and isinstance(value, _Object):
        for part, stated in value:
            yield _field("first" if part == "to_move" else f"{part} stones", stated)
    elif key in ("names", "players") and isinstance(value, _Object):
        yield from (_field(colour, name) for colour, name in value)
    elif key in ("names", "players") and isinstance(value, list) and len(value) == 2:
        yield from (_field(colour, name) for colour, name in zip(("black", "white"), value, strict=True))
    elif key == "reason":
        yield _field("termination", value)
    elif key == "status":
        # "finished" needs a winner or a chain, as any stated ending does.
        yield Statement(Topic.ENDED, "") if value == "finished" else _field("result", value)
    elif isinstance(value, str) and (field := read_field(label, value)):
        yield field
    elif (
        not is_remark(label) or read_field(label, "") or (key in ("game", "tags") and type(value) is _Object)
    ):
        yield _field(label, value)


def _field(label: str, value: object) -> Statement:
    if read_field(label, "") and (field := read_field(label, _text(label, value))):
        return field
    raise bad_record(f"The field {quoted(label)} is not known, and it may change the game. Remove it.")


def _text(label: str, value: object) -> str:
    if type(value) is list and all(isinstance(item, str) for item in value):
        return " ".join(value)
    if isinstance(value, list):
        raise bad_record(f"The field {quoted(label)} must be text, or a list of texts.")
    return "" if value is None else str(value)
