"""Turns PGN, as Six writes it, into the lines of a move list."""

import re
from collections.abc import Iterator
from contextlib import suppress

from t3hex.records.limits import byte_length
from t3hex.records.lists.fields import field_key, is_remark, read_size
from t3hex.records.lists.statements import Statement, Topic, read_field
from t3hex.records.lists.typed_lines import Line, read_lines, read_title
from t3hex.records.results import read_claim
from t3hex.refusals import Refusal

_QUOTE = r"[\"'\u2018\u2019\u201c\u201d]"
_PAIR = rf"\[[ \t]*+(\w++)[ \t]*+{_QUOTE}((?:[^\n\\]|\\.){{0,500}}?){_QUOTE}[ \t]*+\]"
TAG = re.compile(rf"(?:^[^\S\n]*+|(?<=\])[ \t]*+){_PAIR}", re.MULTILINE)

_ANNOTATION = re.compile(r"\{[^{}]*+\}|;.*|\$[0-9]++|^%.*|[()]", re.MULTILINE)
_EXPLAINED_SCORE = re.compile(r"\{([\w ,.]{1,100}+)\}(\s*+)(1-0|0-1)")
_SECOND_PLAYER_OPENS = re.compile(r"\A(\s*+1)[ .]?(?:\.\.\.?|…)")


def pgn_lines(text: str) -> Iterator[Line]:
    """A tag that is repeated begins another game, although the game above it has no moves."""
    number, offset = 1, 0
    labels: set[str] = set()
    named = False
    for tag in (*TAG.finditer(text), None):
        body = text[offset : tag.start() if tag else None]
        lines = list(read_lines(_as_typed(body), number))
        yield from lines
        number += body.count("\n")
        if any(line.moves for line in lines):
            labels, named = set(), False
        elif field_key(tag[1]) in labels if tag else named:
            yield Line(number, 0, [], moves=1)
            labels, named = set(), False
        if tag:
            line = _read_tag(tag[1], re.sub(r'\\([\\"])', r"\1", tag[2]), sized="size" in labels)
            yield line._replace(number=number, length=byte_length(tag[0]), heading=True)
            labels.add(field_key(tag[1]))
            named |= any(each.topic is Topic.NAME for each in line.statements)
            offset = tag.end()


def _read_tag(label: str, value: str, *, sized: bool) -> Line:
    """An event like `Club 6x6` gives the size, unless the game is `sized` by a tag of its own."""
    key, field, line = field_key(label), read_field(label, value), Line(0, 0, [])
    if key == "size" or (key == "board" and "x" in value):
        with suppress(Refusal):
            return line._replace(size=read_size(value))
    if key in ("event", "game", "variant"):
        title = read_title(value)
        line = line._replace(size=None if sized else title.size, dice=title.dice)
    if not (field or is_remark(label) or value.strip() in ("", "?", "-")):
        field = Statement(Topic.UNREAD, f"{label}: {value}")
    return line._replace(statements=(field._replace(tag=label),) if field else ())


def _as_typed(body: str) -> str:
    """Spells out what `1...` and a comment like `{Red loses on time} 1-0` state, and drops other annotations."""

    def with_cause(score: re.Match[str]) -> str:
        claim = read_claim(score[1].lower().strip())
        return f"{score[2]} {score[3]} {claim.cause}" if claim else score[0]

    return _SECOND_PLAYER_OPENS.sub(r"\1. W ", _without_annotations(_EXPLAINED_SCORE.sub(with_cause, body)))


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
