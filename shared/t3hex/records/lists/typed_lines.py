"""Parses one line of a move list into moves and move numbers, or into a title and what it states."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from t3hex.records.limits import MAX_BYTES, bad_record, byte_length
from t3hex.records.links import LINK
from t3hex.records.lists.statements import Statement, Topic, read_statements
from t3hex.records.referee import COLOURS, CONCESSIONS, SWAP_SIDES, SWAPS
from t3hex.records.results import DRAW, SCORES
from t3hex.records.rolls import THROW
from t3hex.refusals import quoted

NUMBER = re.compile(r"[0-9]{1,4}")

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*+m|[\x00\x1a\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_DASH = re.compile(r"[\u2010-\u2015\u2212]")
_SIZE = re.compile(
    r"(?:\b(?:board ?size|size|board)[\s:=,;\"]*+)?\b([0-9]{1,3}) ?[x×] ?([0-9]{1,3})\b(?: board\b)?"
    r"|\b(?:board ?size|size)[\s:=,;\"]*+([0-9]{1,3})\b"
)
_DICE = re.compile(r"\bdice[ -]hex\b")
_COMMENT = re.compile(r"#(?![0-9]).*|//.*|\{[^{}]*+\}|\((?=[^()]*?\b(?!swap|resign)[a-z]{3})[^()]*+\)")
_REMARK = re.compile(r"(?<!\S)(?:#(?![0-9])|//).*|\{[^{}]*+\}")
_THINKING_TIME = re.compile(r"\([0-9]++ ms\)")
_LUDII_MOVE = re.compile(r"\(add [a-z]++([12]) to ([a-z][0-9]++)\)|\(swap p[12] p[12]\)")
_LUDII_OTHER = re.compile(r"\A\W*+[0-9]++\W*?(\((?:add|remove|move|select|set|forfeit|pass)\b[^()]*+\))")
_LONGEST_STATEMENT = 2000
_HEADING = re.compile(r"\W*+(?:game|match)\W*+[0-9]")
_DECIMAL_POINT = re.compile(r"(?<=[0-9])\.0++\b")
_LABELS_OF_ONE = {"move", "moves", "result"}
_LABEL = re.compile(r"\A[^:]*+:")
_WORD = re.compile(
    r"swap[ _-]?(?:pieces|sides)|[0-9]\+[0-9]/[0-9]\+[0-9]|(?<![\w-])(?:1-0|0-1|1[/\u2044]2-1[/\u2044]2)(?![\w-])"
    r"|(?>[a-z][0-9]{1,2})++(?![^\W_])|[^\W_]++"
)
_CELL = re.compile(r"[a-s][0-9]{1,2}")
_CELLS = re.compile(r"(?>[a-s][0-9]{1,2})++")
_TAIL = re.compile(r"(?:[a-s][0-9]{1,2}|swap)\b((?:(?![a-s][0-9]|swap).){2,100}+)\Z", re.IGNORECASE)
_TYPO = re.compile(r"(?!t3$)(?:[a-z]{1,2} ?[0-9]{1,3}[a-z]?|[0-9]{1,2}[a-z])")


class Line(NamedTuple):
    """`moves` counts the words that are moves, throws or results; in a title or a remark it is 0.

    `link` is a link's fragment, which holds a whole game.
    """

    number: int
    length: int
    words: list[str]
    moves: int = 0
    size: tuple[int, int] | None = None
    dice: bool = False
    heading: bool = False
    statements: tuple[Statement, ...] = ()
    link: str | None = None

    def states(self, *topics: Topic) -> bool:
        return any(statement.topic in topics and statement.value for statement in self.statements)


def read_lines(text: str, number: int = 1) -> Iterator[Line]:
    """Yields the parsed lines and links, skipping lines that say nothing. `number` is that of the first line."""
    # A file can hold millions of lines only if they are short, and short lines repeat, so cache them.
    read, offset = cache(_read_row), 0
    for link in (*LINK.finditer(text), None):
        rows = text[offset : link.start() if link else None].split("\n")
        # Text on the same line as a link is its caption.
        for index in range(bool(offset), len(rows) - bool(link)):
            for line in read(rows[index], index + 1 == len(rows) or not rows[index + 1].strip()):
                yield Line(number + index, *line[1:])
        if link:
            number += len(rows) - 1
            after = text[link.end() : link.end() + _LONGEST_STATEMENT].partition("\n")[0]
            yield Line(number, 0, [], 1, statements=_caption(rows[-1], after), link=link[1])
            number, offset = number + link[0].count("\n"), link.end()


def read_title(typed: str) -> Line:
    """Finds the size and the variant in text that holds no moves."""
    return _titled(Line(0, 0, _words(_SIZE.sub(" ", _DECIMAL_POINT.sub("", typed.lower())))), typed.lower())


def read_moves(typed: str) -> Line:
    """Parses text that holds only moves."""
    words = _words(typed.lower())
    if words and not any(map(_is_move, words)):
        raise bad_record(f"{quoted(typed)} holds no moves like c3.")
    return Line(0, 0, words, moves=max(1, len(words)), dice=bool(THROW.search(typed)))


def _caption(before: str, after: str) -> tuple[Statement, ...]:
    # Collections of Trmph links follow each with a mark for its winner, and differ in what the marks mean.
    if re.fullmatch(r"\s+[012br]\s*", after):
        return (Statement(Topic.RESULT, f"{after.strip()}, after the link"),)
    before = re.sub(r"(?:https?://)?(?:www\.)?\Z", "", before[-_LONGEST_STATEMENT:])
    parts = (part.strip(" \t,;:()[]<>") for part in (before, after) if "://" not in part)
    return tuple(each for part in parts for each in read_statements(part, has_moves=False))


def _read_row(typed: str, ends_paragraph: bool) -> tuple[Line, ...]:
    """A result or a turn after the last move, as in `a1 b1 W+T`, becomes a line of its own."""
    line = _read_line(typed)
    row = _REMARK.sub(" ", typed) if line.words and line.length <= MAX_BYTES else ""
    if tail := _TAIL.search(row, max(0, len(row) - _LONGEST_STATEMENT)):
        ending, moves = _read_line(tail[1].lstrip(" \t.-")), _read_line(row[: tail.start(1)])
        # Between moves, `(White wins)` is a verdict on the position.
        is_remark = tail[1].lstrip().startswith("(") and not ends_paragraph
        if moves.moves and ending.states(Topic.RESULT, Topic.SENTENCE, Topic.TURN) and not is_remark:
            return moves._replace(length=line.length), ending._replace(length=0)
    return (line,) if line.words or line.heading or line.dice or line.statements else ()


def _read_line(typed: str) -> Line:
    if (length := byte_length(typed) + 1) > MAX_BYTES:
        return Line(0, length, ["…"], moves=1)
    tidy = _DASH.sub("-", _INVISIBLE.sub("", unicodedata.normalize("NFKC", typed)))
    whole = _LUDII_MOVE.sub(_ludii_move, _THINKING_TIME.sub(" ", tidy.lower()))
    if action := _LUDII_OTHER.match(whole):
        return Line(0, length, [action[1].strip("()")], moves=1)
    text = _DECIMAL_POINT.sub("", _COMMENT.sub(" ", whole))
    words = _unlabelled(_DICE.sub(" ", _SIZE.sub(" ", text)))
    line = Line(0, length, words, _moves(words))
    if len(tidy) <= _LONGEST_STATEMENT:
        statements = read_statements(_REMARK.sub(" ", tidy), has_moves=line.moves > 0)
        line = line._replace(moves=0, statements=statements) if statements else line
    # Ignore a size or variant in a comment on a move: it may refer to another game.
    line = _titled(line, text if line.moves else whole)
    heading = line.heading or bool(_HEADING.match(whole))
    return line._replace(dice=line.dice or bool(THROW.search(text)), heading=heading)


def _titled(line: Line, text: str) -> Line:
    stated = _SIZE.search(text)
    size = (int(stated[1] or stated[3]), int(stated[2] or stated[3])) if stated else None
    return line._replace(size=size, dice=bool(_DICE.search(text)), heading=bool(size))


def _ludii_move(move: re.Match[str]) -> str:
    return f" {'bw'[int(move[1]) - 1]} {move[2]} " if move[1] else f" {SWAP_SIDES} "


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
    named = word in SWAPS or word in CONCESSIONS or word in SCORES or word == "pass"
    return named or bool(_CELL.fullmatch(word) or THROW.fullmatch(word) or ("-" in word and DRAW.match(word)))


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
