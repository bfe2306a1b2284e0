"""Detects a file's format from its content, and reads every game in it."""

from collections.abc import Iterator

from t3hex.records.decoding import decode_text, tidy_text
from t3hex.records.hexworld import LINK, read_link
from t3hex.records.limits import bad_record
from t3hex.records.move_lists import read_lists
from t3hex.records.record import Record
from t3hex.records.sgf import read_sgf
from t3hex.records.sgf_syntax import GAME_START
from t3hex.refusals import Refusal


def read_records(data: bytes | str, *, size: int | None = None) -> list[Record | Refusal]:
    """Returns a `Record` or a `Refusal` for each game, in order. `size` is for records that state none."""
    text = decode_text(data) if isinstance(data, bytes) else tidy_text(data)
    if not text.strip():
        return [bad_record("The file is empty.")]
    games = read_sgf(text, size) if GAME_START.search(text) else _links_and_lists(text, size)
    nothing = "The file holds no game: no SGF, no HexWorld link and no moves like c3."
    return list(games) or [bad_record(nothing)]


def _links_and_lists(text: str, size: int | None) -> Iterator[Record | Refusal]:
    line, offset = 1, 0
    for link in LINK.finditer(text):
        # Text on the same line as a link is a caption, and is ignored.
        before = text[offset : link.start()]
        above = before.rpartition("\n")[0]
        yield from _lists_below(above, size, line, after_link=offset > 0)
        line += before.count("\n")
        yield read_link(link[1], line)
        line, offset = line + link[0].count("\n"), link.end()
    yield from _lists_below(text[offset:], size, line, after_link=offset > 0)


def _lists_below(text: str, size: int | None, line: int, *, after_link: bool) -> Iterator[Record | Refusal]:
    return read_lists(text.partition("\n")[2], size, line + 1) if after_link else read_lists(text, size, line)
