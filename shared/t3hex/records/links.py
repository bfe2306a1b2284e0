"""Links to the boards at hexworld.org and trmph.com, which spell a game alike."""

import re
from urllib.parse import unquote

from t3hex.log.events import EndReason
from t3hex.records.limits import bad_record, check_length
from t3hex.records.record import Record, require_ordinary_start
from t3hex.records.referee import SWAP_SIDES, Referee
from t3hex.refusals import quoted
from t3hex.rules import SWAP, T3, Side

_SITE = r"(?:hexworld\.org|trmph\.com/hex)/board/?(?:index\.html)?(?:#|%23|(?=[0-9]))"
# With no #, only flags, a colon or three moves run together tell a fragment from a numbered row like `2,c3`.
_BARE = (
    r"[0-9]{1,2}(?:x[0-9]{1,2})?"
    r"(?:(?>[rc][0-9]{1,2}|[nm])++,|,(?=[a-z0-9,]*+:[sprf]|(?>[a-s][0-9]{1,2}){3}))[a-z0-9:,]*+[ \t]*+$"
)
# No list starts at a row above 1, so a text that is only `11,f6` is a fragment too.
_ALONE = r"\A\s*+(?=(?:[2-9]|1[0-9]),(?>[a-s][0-9]{1,2})++\s*+\Z)"
# A whole link, or a line with only its fragment; then any lines that a mail program wrapped it onto.
LINK = re.compile(
    rf"(?:{_SITE}|{_ALONE}|^[ \t]*+(?:#(?=[0-9]++[a-z0-9]*+,\S*+(?:[ \t]++\S{{1,3}})?[ \t]*+$)|(?={_BARE})))"
    r"([^\s<>()\[\]\"'`*|\u201c\u201d\u2018\u2019\x00\x1a]*+"
    rf"(?>\n(?=\S)(?!{_BARE})[0-9]{{0,2}}(?>[a-s][0-9]{{1,2}}|:[rf][bw]|:s|,)*+[a-s]?$)*+)",
    re.IGNORECASE | re.MULTILINE,
)

_BOARD = re.compile(r"([0-9]{1,4})(?:x([0-9]{1,4}))?(?:[a-z][a-z0-9]*+)?", re.IGNORECASE)
_STEP = re.compile(r":[rf][bw]|:[sp]|[a-z][0-9]++|[^,]{1,10}", re.IGNORECASE)
_WORDS: dict[str, tuple[str, Side | None]] = {
    ":s": (SWAP, None),
    ":S": (SWAP_SIDES, None),
    ":p": ("pass", None),
    ":rb": ("resign", Side.TOP_BOTTOM),
    ":rw": ("resign", Side.LEFT_RIGHT),
    ":fb": ("forfeit", Side.TOP_BOTTOM),
    ":fw": ("forfeit", Side.LEFT_RIGHT),
}


def read_link(fragment: str) -> tuple[Referee, list[tuple[str, Side | None]]]:
    """Returns a referee for the link's board, and the moves for it to play.

    A second comma only marks the displayed move, so later moves are read too.
    """
    check_length(len(fragment))
    board, _, moves = unquote(fragment.replace("\n", "")).rstrip(".;!?").partition(",")
    if not (size := _BOARD.fullmatch(board)):
        raise bad_record(f"A link has the board size after its #, not {quoted(board)}.")
    # :S differs from :s, except in a link that has been converted to capitals.
    steps = _STEP.findall(moves.lower() if moves.isupper() else moves)
    words = [_WORDS.get(step) or _WORDS.get(step.lower(), (step.lower(), None)) for step in steps]
    return Referee(T3, int(size[1]), int(size[2] or size[1])), words


def write_hexworld(record: Record) -> str:
    position, outcome = record.position, record.outcome
    if position.variant.has_dice:
        raise bad_record(
            f"A HexWorld link cannot hold {position.variant.display_name}: it has no place for the rolls, "
            "and its sides always alternate. Export the game as SGF or as a move list."
        )
    require_ordinary_start(record, "A HexWorld link")
    steps = [":s" if move == SWAP else move for move in position.moves]
    if outcome and outcome.reason is not EndReason.CHAIN and outcome.ended_by is not None:
        steps.append(f":{'f' if outcome.reason is EndReason.TIME else 'r'}{'bw'[outcome.ended_by]}")
    return f"https://hexworld.org/board/#{position.size}c1,{''.join(steps)}\n"
