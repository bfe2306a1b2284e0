"""Detects a file's format from its content, and reads every game in it."""

from collections.abc import Iterator

from t3hex.records.decoding import decode_text, tidy_text
from t3hex.records.limits import bad_record
from t3hex.records.links import LINK
from t3hex.records.lists.json_games import OBJECT, read_json
from t3hex.records.lists.move_lists import read_lists
from t3hex.records.lists.pgn import TAG, pgn_lines
from t3hex.records.lists.typed_lines import read_lines
from t3hex.records.record import Record
from t3hex.records.sgf import read_sgf
from t3hex.records.sgf_syntax import GAME_START
from t3hex.refusals import Refusal


def read_records(data: bytes | str, *, size: int | None = None) -> list[Record | Refusal]:
    """Returns a `Record` or a `Refusal` for each game, in order. `size` is for records that state none."""
    text = decode_text(data) if isinstance(data, bytes) else tidy_text(data)
    if not text.strip():
        return [bad_record("The file is empty.")]
    nothing = "The file holds no game: no SGF, no HexWorld or Trmph link and no moves like c3."
    return list(_games(text, size)) or [bad_record(nothing)]


def _games(text: str, size: int | None) -> Iterator[Record | Refusal]:
    if GAME_START.search(text):
        return read_sgf(text, size)
    # An object with no moves may be the wrapping of a link.
    if OBJECT.search(text) and ('"moves"' in text.lower() or not LINK.search(text)):
        return read_json(text, size)
    return read_lists(pgn_lines(text) if TAG.search(text) else read_lines(text), size)
