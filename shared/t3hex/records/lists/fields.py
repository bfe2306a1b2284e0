"""Sorts the labels of JSON's fields and PGN's tags. A label that is not known could change the game."""

import re

from t3hex.records.limits import bad_record
from t3hex.records.lists.statements import COLOUR, key_of
from t3hex.records.lists.typed_lines import read_title
from t3hex.refusals import quoted

# Both parts are listed, because `winner_id` and `resigned_at` end like remarks and state a result.
_REMARK = re.compile(
    rf"(?:{COLOUR}|[12]|game|match|player|user|event|tournament|utc|time|rating|ply|move|last"
    r"|start(?:ed)?|end(?:ed)?|finished|created|updated|played|saved){0,3}"
    r"(?:id|uuid|date|time|timestamp|at|url|link|rating|elo|rank|diff|title|name|team|type|control|clock|count"
    r"|comments?|notes?|remarks?|description|tags|event|tournament|site|round|section|stage|mode|opening|annotator"
    r"|source|application|version|created|duration|game)"
    r"|you|rated|(?:unrated|void)reason"
)


def is_remark(label: str) -> bool:
    return _REMARK.fullmatch(key_of(label)) is not None


def field_key(label: str) -> str:
    """One spelling for each field, so that a repeated one is seen."""
    return "size" if (key := key_of(label)) in ("boardsize", "sz") else key


def read_size(value: str) -> tuple[int, int]:
    stated = read_title(f"size {value}")
    if not stated.size or stated.words:
        raise bad_record(f"{quoted(value)} is not a board size.")
    return stated.size
