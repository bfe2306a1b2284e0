"""Parses one line of a move list into moves and move numbers, or into a title with a size or variant."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from t3hex.records.limits import MAX_BYTES, byte_length
from t3hex.records.referee import CONCESSIONS, SWAPS
from t3hex.records.rolls import THROW
from t3hex.rules import VARIANTS, Side
from t3hex.rules.sides import SIDES

COLOURS = {
    names[side]: side
    for names in [("b", "w"), ("black", "white"), *(variant.side_names for variant in VARIANTS.values())]
    for side in SIDES
}
RESULTS = {"1-0": Side.TOP_BOTTOM, "0-1": Side.LEFT_RIGHT}
NUMBER = re.compile(r"[0-9]{1,4}")

_INVISIBLE = re.compile(r"[\x00\x1a\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_DASH = re.compile(r"[\u2010-\u2015\u2212]")
_SIZE = re.compile(
    r"(?:\b(?:board ?size|size|board)[\s:=,;\"]*+)?\b([0-9]{1,3}) ?[x×] ?([0-9]{1,3})\b(?: board\b)?"
    r"|\b(?:board ?size|size)[\s:=,;\"]*+([0-9]{1,3})\b"
)
_DICE = re.compile(r"\bdice[ -]hex\b")
_COMMENT = re.compile(r"#(?![0-9]).*|//.*|\{[^{}]*+\}|\((?=[^()]*?\b(?!swap|resign)[a-z]{3})[^()]*+\)")
_HEADING = re.compile(r"\W*+(?:game|match)\W*+[0-9]")
_DECIMAL_POINT = re.compile(r"(?<=[0-9])\.0++\b")
_LABELS_OF_ONE = {"move", "moves", "result"}
_LABEL = re.compile(r"\A[^:]*+:")
_WORD = re.compile(
    r"swap[ _-]?(?:pieces|sides)|[0-9]\+[0-9]/[0-9]\+[0-9]|(?<![\w-])(?:1-0|0-1)(?![\w-])"
    r"|(?>[a-z][0-9]{1,2})++(?![^\W_])|[^\W_]++"
)
_CELL = re.compile(r"[a-s][0-9]{1,2}")
_CELLS = re.compile(r"(?>[a-s][0-9]{1,2})++")
_TYPO = re.compile(r"(?!t3$)(?:[a-z]{1,2} ?[0-9]{1,3}[a-z]?|[0-9]{1,2}[a-z])")


class Line(NamedTuple):
    """`moves` counts the words that are moves, throws or results; in a title or a remark it is 0."""

    number: int
    length: int
    words: list[str]
    moves: int = 0
    size: tuple[int, int] | None = None
    dice: bool = False
    heading: bool = False

    @property
    def is_result(self) -> bool:
        return len(self.words) == 1 and self.words[0] in RESULTS


def read_lines(text: str, first_number: int) -> Iterator[Line]:
    """Yields the parsed lines, skipping those with no words, heading or variant."""
    # A file can hold millions of lines only if they are short, and short lines repeat, so cache them.
    read = cache(_read_line)
    for number, typed in enumerate(text.split("\n"), first_number):
        if (line := read(typed)).words or line.heading or line.dice:
            yield Line(number, *line[1:])


def _read_line(typed: str) -> Line:
    if (length := byte_length(typed) + 1) > MAX_BYTES:
        return Line(0, length, ["…"], moves=1)
    whole = _DASH.sub("-", _INVISIBLE.sub("", unicodedata.normalize("NFKC", typed))).lower()
    text = _DECIMAL_POINT.sub("", _COMMENT.sub(" ", whole))
    words = _unlabelled(_DICE.sub(" ", _SIZE.sub(" ", text)))
    moves = _moves(words)
    # Ignore a size or variant in a comment on a move: it may refer to another game.
    statements = text if moves else whole
    stated = _SIZE.search(statements)
    size = (int(stated[1] or stated[3]), int(stated[2] or stated[3])) if stated else None
    dice = bool(_DICE.search(statements) or THROW.search(text))
    return Line(0, length, words, moves, size, dice, heading=bool(size or _HEADING.match(whole)))


def _unlabelled(text: str) -> list[str]:
    """Splits a line into words, dropping a label as in `Moves: b3 swap`. `Group: B2` keeps its label, as a title."""
    if label := _LABEL.match(text):
        head, rest = _words(label[0]), _words(text[label.end() :])
        enough = 1 if _LABELS_OF_ONE.intersection(head) else 2
        if _unknown_words(head) and not _moves(head) and _moves(rest) >= enough and not _unknown_words(rest):
            return rest
    return _words(text)


def _words(text: str) -> list[str]:
    words = []
    for word in _WORD.findall(text):
        if _CELLS.fullmatch(word):
            words += _CELL.findall(word)
        elif word.startswith("swap") and word.endswith(("pieces", "sides")):
            words.append("swap-" + word[4:].lstrip(" _-"))
        else:
            words.append(word)
    return words


def _is_move(word: str) -> bool:
    named = word in SWAPS or word in CONCESSIONS or word in RESULTS or word == "pass"
    return named or bool(_CELL.fullmatch(word) or THROW.fullmatch(word))


def _unknown_words(words: list[str]) -> list[str]:
    return [word for word in words if not (_is_move(word) or word in COLOURS or NUMBER.fullmatch(word))]


def _moves(words: list[str]) -> int:
    """Counts a line's moves. Likely typos count too, so that the line is refused and not silently skipped."""
    moves, unknown = sum(map(_is_move, words)), _unknown_words(words)
    if not moves:
        return int(_TYPO.fullmatch(" ".join(words)) is not None)
    if moves > len(unknown):
        return moves
    first = next(word for word in words if _is_move(word) or word == unknown[0])
    only_typos = any(map(_CELL.fullmatch, words)) and all(len(word) < 4 for word in unknown)
    return moves if _CELL.fullmatch(first) or only_typos else 0
