"""Finds what a title, a tag or a field states about its game, such as `Result: 1-0` or `White to move`."""

import re
from enum import Enum, auto
from typing import NamedTuple

from t3hex.records.referee import COLOURS, CONCESSIONS, OTHER_GAMES, OTHER_RULES
from t3hex.records.results import DRAW, VOID, read_claim


class Topic(Enum):
    NAME = auto()
    STONES = auto()
    FIRST = auto()
    TURN = auto()
    RESULT = auto()
    SENTENCE = auto()
    """Words like `Ann won`, which above the moves are a result only if their subject is a player."""
    CAUSE = auto()
    ENDED = auto()
    UNREAD = auto()
    """Something that changes the game and cannot be read. The value names it."""
    NOTHING = auto()


class Statement(NamedTuple):
    """`colour` says whose name or stones these are. `tag` is the label, if this is a PGN tag."""

    topic: Topic
    value: str
    colour: str = ""
    tag: str = ""


COLOUR = "|".join(colour for colour in COLOURS if len(colour) > 1)
_TOPICS = {
    Topic.NAME: re.compile(rf"(?:player)?({COLOUR}|(?<=player)[12])(?:player|name)?"),
    Topic.STONES: re.compile(rf"({COLOUR})(?:stones|pieces)"),
    Topic.FIRST: re.compile(r"first(?:tomove|toplay)?"),
    Topic.TURN: re.compile(r"(?:side|player)?to(?:move|play)|turn|nextplayer"),
    Topic.RESULT: re.compile(r"result|winner|outcome"),
    Topic.CAUSE: re.compile(r"termination|endreason"),
    Topic.UNREAD: re.compile(r"fen|setup|handicap|stones|(?:initial|start|starting)(?:board|position)"),
}
_SAYS_NOTHING = ("", "0", "no", "none", "false", "empty", "standard", "normal", "unterminated")
_OUR_VARIANTS = re.compile(r"|standard|normal|t-?3|dice|(?:(?:standard|t-?3|dice)[ -]?)?hex\W*+[0-9x× ]*+")
_LABELLED = re.compile(r"\W*+([^\W_][\w -]*+)[\"*]*+\s*+([:=,;])[\s\"*]*+(.*[^\s\",;]|)[\s\",;]*+")
_SIDE = rf"{COLOUR}|player ?[12]"
_TURNS = {
    Topic.FIRST: re.compile(
        rf"\b({_SIDE}) (?:(?:moves?|plays?|go(?:es)?) first\b|(?:first|starts?|begins?|to start)\W*+$)"
        rf"|^(?:starts?|starting(?: player| side)?|first (?:player|side|move)): ({COLOUR})\W*+$"
    ),
    Topic.TURN: re.compile(
        rf"\b({_SIDE})(?:(?:(?: is| are)? to (?:move|play)|['\u2019]s (?:move|turn))\b|(?: is| moves)? next\W*+$)"
        rf"|^next(?: move| side)?: ({COLOUR})\W*+$"
    ),
}
_RESULT_LEAD = re.compile(r"\A(?:(?:final )?(?:result|score)\W++|(?:the )?game (?:was |is )?(?:an? )?)")
_ORDINAL_PLAYER = re.compile(r"\b(?:(first)|second) player(?!:)")
_DRAWN = re.compile(rf"(?:{DRAW.pattern})(?: agreed| by agreement)?")
_PAIRING = re.compile(r"([^,:;]+?) (vs?\.?|-) ([^,:;]+?)(?:[,:]? (1-0|0-1))?")
_NEXT_LABEL = re.compile(r"[,;|] ?(?=[A-Za-z][A-Za-z ]{1,20}:)")
_CELL = re.compile(r"\b[a-s][0-9]{1,2}\b")
_LAST_CLAUSE = re.compile(r".*[,.;:!] (?=.*\b(?:wins?|won|los[et]s?)\b)")
# `Black wins on time` is a result, and `Black wins the ladder` is a remark.
_ENDING = re.compile(
    r"(?:los[et]s?)?(?: the game)?(?:\W*+| (?:by|on|after|\(|[01]-).*)"
    r"|(?:resign|forfeit|ran|time).*|(?:concede[sd]|g[ia]ves? up)\W*+"
)
_LONGEST_SENTENCE = 200
_SWAP_RULE = re.compile(r"swap: [01]")


def key_of(label: str) -> str:
    return re.sub(r"[\W_]", "", label).lower()


def read_field(label: str, value: str) -> Statement | None:
    """Returns None if the label is not known."""
    key, value = key_of(label), value.strip()
    if key in ("game", "gametype", "type", "mode") and OTHER_GAMES.search(value):
        return Statement(Topic.UNREAD, f"{label}: {value}")
    if key in ("variant", "rules"):
        ours = _OUR_VARIANTS.fullmatch(value.lower()) if key == "variant" else not OTHER_GAMES.search(value)
        return Statement(Topic.NOTHING if ours else Topic.UNREAD, f"{label}: {value}")
    if key == "loser":
        return Statement(Topic.RESULT, value and f"{value} lost")
    for topic, pattern in _TOPICS.items():
        if not (match := pattern.fullmatch(key)):
            continue
        if topic in (Topic.CAUSE, Topic.UNREAD) and value.lower() in _SAYS_NOTHING:
            # Six draws its initial board on the lines below the label.
            return Statement(Topic.UNREAD if key == "initialboard" and not value else Topic.NOTHING, label)
        colour = match[1] if pattern.groups else ""
        value = f"{label}: {value}" if topic is Topic.UNREAD else value
        return Statement(topic, value, {"1": "b", "2": "w"}.get(colour, colour))
    return None


def read_statements(line: str, *, has_moves: bool) -> tuple[Statement, ...]:
    """What a typed line states. `has_moves` tells `Black: c3` from `Black: Ann`."""
    line = " ".join(line.replace("\t", ",").split()).strip(",; ")
    if has_moves and _CELL.search(line.lower()):
        # Anything else that shares a line with moves is left among them, where it is read or refused.
        field = _labelled(line)
        return (field,) if field and field.topic in (Topic.STONES, Topic.UNREAD) else ()
    return tuple(each for part in _NEXT_LABEL.split(line) for each in _statements(part, has_moves=has_moves))


def _labelled(line: str) -> Statement | None:
    if not (labelled := _LABELLED.fullmatch(line)) or labelled[3].lower() in CONCESSIONS:
        return None
    field, value = read_field(labelled[1].strip(), labelled[3]), labelled[3].lower()
    if field is None or labelled[2] in ":=":
        return field
    # A spreadsheet's row may be a label and its value, or headings like `turn,black,white`.
    if field.topic is Topic.NAME:
        return None if value in COLOURS or labelled[2] in value else field
    return field if value in COLOURS or read_claim(value) or _CELL.search(value) else None


def _statements(line: str, *, has_moves: bool) -> tuple[Statement, ...]:
    text = line.lower().strip('"*()[]')
    if field := _labelled(line):
        return () if has_moves and field.topic is Topic.NAME else (field,)
    if len(line) > _LONGEST_SENTENCE:
        return ()
    if _SWAP_RULE.fullmatch(text):
        return (Statement(Topic.NOTHING, line),)
    result = _RESULT_LEAD.sub("", text).strip(".'")
    if ((claim := read_claim(result)) and claim.is_notation) or _DRAWN.fullmatch(result) or result in VOID:
        return (Statement(Topic.RESULT, result),)
    if (pairing := _PAIRING.fullmatch(line)) and (pairing[4] or (pairing[2] != "-" and not has_moves)):
        names = Statement(Topic.NAME, pairing[1], "b"), Statement(Topic.NAME, pairing[3], "w")
        return (*names, Statement(Topic.RESULT, pairing[4] or ""))
    return () if has_moves else _sentence(text)


def _sentence(text: str) -> tuple[Statement, ...]:
    if OTHER_RULES.search(text):
        return (Statement(Topic.UNREAD, text),)
    for topic, pattern in _TURNS.items():
        if turn := pattern.search(_ORDINAL_PLAYER.sub(lambda match: f"player {1 if match[1] else 2}", text)):
            return (Statement(topic, turn[1] or turn[2]),)
    earlier = _LAST_CLAUSE.match(text)
    clause = text[earlier.end() :] if earlier else text
    if not (claim := read_claim(clause)) or not _ENDING.fullmatch(claim.cause):
        return ()
    # In `White resigns, Black wins` the first clause holds the cause.
    first = text[: earlier.end() - 2] if earlier else ""
    return tuple(Statement(Topic.SENTENCE, each) for each in (first, clause) if each)
