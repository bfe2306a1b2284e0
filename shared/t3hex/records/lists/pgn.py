"""Turns PGN, as Six writes it, into the lines of a move list."""

import re
from collections.abc import Iterator

from t3hex.records.limits import byte_length
from t3hex.records.lists.statements import Topic, read_field
from t3hex.records.lists.typed_lines import Line, read_lines, read_title

_PAIR = r"\[[ \t]*+(\w++)[ \t]*+[\"\u201c\u201d]((?:[^\n\\]|\\.){0,500}?)[\"\u201c\u201d][ \t]*+\]"
TAG = re.compile(rf"(?:^[^\S\n]*+|(?<=\])[ \t]*+){_PAIR}", re.MULTILINE)

_ANNOTATION = re.compile(r"\{[^{}]*+\}|;.*|\$[0-9]++|^%.*|[()]", re.MULTILINE)


def pgn_lines(text: str) -> Iterator[Line]:
    """A tag that is repeated begins another game, although the game above it has no moves."""
    number, offset = 1, 0
    labels: set[str] = set()
    named = False
    for tag in (*TAG.finditer(text), None):
        body = text[offset : tag.start() if tag else None]
        lines = list(read_lines(_without_annotations(body), number))
        yield from lines
        number += body.count("\n")
        if any(line.moves for line in lines):
            labels, named = set(), False
        elif tag[1].lower() in labels if tag else named:
            yield Line(number, 0, [], moves=1)
            labels, named = set(), False
        if tag:
            value, offset = re.sub(r'\\([\\"])', r"\1", tag[2]), tag.end()
            field = read_field(tag[1], value)
            is_name = field is not None and field.topic is Topic.NAME
            title = read_title("" if is_name else f"{tag[1]} {value}")
            statements = (field._replace(is_tag=True),) if field else ()
            yield Line(number, byte_length(tag[0]), [], 0, title.size, title.dice, True, statements)
            labels.add(tag[1].lower())
            named |= is_name


def _without_annotations(body: str) -> str:
    """Removes comments and variations, and keeps their line ends."""
    kept: list[str] = []
    openings: list[int] = []
    offset = 0
    for mark in _ANNOTATION.finditer(body):
        kept.append(body[offset : mark.start()])
        offset = mark.end()
        if mark[0] == "(":
            openings.append(len(kept))
        elif mark[0] == ")" and openings:
            opening = openings.pop()
            kept[opening:] = ["\n" * sum(part.count("\n") for part in kept[opening:])]
        kept.append(" " + "\n" * mark[0].count("\n"))
    return "".join(kept) + body[offset:]
