"""Links to the board at hexworld.org."""

import re
from urllib.parse import unquote

from t3hex.log.events import EndReason
from t3hex.records.limits import at, bad_record, check_length
from t3hex.records.record import Record
from t3hex.records.referee import SWAP_SIDES, Referee
from t3hex.refusals import Refusal, quoted
from t3hex.rules import SWAP, T3, Side

# A whole link, or a line with only its fragment; then any lines that a mail program wrapped it onto.
LINK = re.compile(
    r"(?:hexworld\.org/board/?(?:index\.html)?(?:#|%23)|^[ \t]*+#(?=[0-9]++[a-z0-9]*+,\S*+[ \t]*+$))"
    r"([^\s<>()\[\]\"'`*|\u201c\u201d\u2018\u2019\x00\x1a]*+"
    r"(?>\n(?=\S)[0-9]{0,2}(?>[a-s][0-9]{1,2}|:[rf][bw]|:s|,)*+[a-s]?$)*+)",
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


def read_link(fragment: str, line: int) -> Record | Refusal:
    """Reads a link's fragment. A second comma only marks the displayed move, so later moves are read too."""
    place = f"Line {line}"
    try:
        check_length(len(fragment))
        board, _, moves = unquote(fragment.replace("\n", "")).rstrip(".;!?").partition(",")
        if not (size := _BOARD.fullmatch(board)):
            raise bad_record(f"A HexWorld link has the board size after its #, not {quoted(board)}.")
        referee = Referee(T3, int(size[1]), int(size[2] or size[1]))
        # :S differs from :s, except in a link that has been converted to capitals.
        for step in _STEP.finditer(moves.lower() if moves.isupper() else moves):
            place = f"Line {line}, {referee.place}"
            word = step[0] if step[0] in _WORDS else step[0].lower()
            referee.play(*_WORDS.get(word, (word, None)))
        return referee.record()
    except Refusal as refusal:
        return at(place, refusal)


def write_hexworld(record: Record) -> str:
    position, outcome = record.position, record.outcome
    if position.variant.has_dice:
        raise bad_record(
            f"A HexWorld link cannot hold {position.variant.display_name}: it has no place for the rolls, "
            "and its sides always alternate. Export the game as SGF or as a move list."
        )
    steps = [":s" if move == SWAP else move for move in position.moves]
    if outcome and outcome.reason is not EndReason.CHAIN and outcome.ended_by is not None:
        steps.append(f":{'f' if outcome.reason is EndReason.TIME else 'r'}{'bw'[outcome.ended_by]}")
    return f"https://hexworld.org/board/#{position.size}c1,{''.join(steps)}\n"
