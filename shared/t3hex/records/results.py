"""Reads a stated result, such as `1-0`, `B+T` or `White wins on time`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from t3hex.log.events import EndReason
from t3hex.records.limits import bad_record
from t3hex.records.referee import COLOURS, Referee
from t3hex.refusals import quoted
from t3hex.rules import BySide, Side
from t3hex.rules.sides import SIDES

SCORES = {"1-0": Side.TOP_BOTTOM, "0-1": Side.LEFT_RIGHT}
DRAW = re.compile(r"1[/\u2044]2 ?- ?1[/\u2044]2|½ ?- ?½|draw(?:n\b|\b)")

_OPEN = re.compile(r"[*?-]?|none|unknown|unfinished|unterminated|playing|pending|ongoing|in progress|tbd")
VOID = ("void", "aborted")
_PLAYERS = {
    name: side for side in SIDES for name in (f"player {side + 1}", f"player{side + 1}", f"p{side + 1}")
}
_NOTATION = re.compile(r"(1 ?[-:] ?0|0 ?[-:] ?1)(?![\w:-])(.*)|(b|w|black|white) ?\+(.*)")
_WON_BY = re.compile(
    r"(?:(?:game )?won by|(?:the )?winner(?: is| was)?|(?:a )?(?:win|victory) for) (.+?)( (?:by|on) .*|)[.!]?"
)
_WON = re.compile(r"(?:the )?(.+?) (?:has |have )?(?:wins?|won)\b(.*)")
_LOST = re.compile(
    r"(?:the )?(.+?) (?:has |have )?"
    r"((?:loses?|lost|resign(?:s|ed)|forfeit(?:s|ed)|concede[sd]|gives up|gave up|ran out of|timed? ?out)\b.*)"
)
_CAUSES = {
    EndReason.TIME: re.compile(r"\A[tf]\Z|\b(?:time|forfeit)"),
    EndReason.RESIGN: re.compile(r"\Ar\Z|\b(?:resign|concede|g[ia]ves? up)"),
    EndReason.CHAIN: re.compile(r"\b(?:chain|connection)"),
}


class Claim(NamedTuple):
    """`player` is a colour, a name or a score. `is_notation` marks `1-0` and `B+`, as against words."""

    player: str
    won: bool = True
    cause: str = ""
    is_notation: bool = False


def read_claim(text: str) -> Claim | None:
    """Parses lower-case text that says who won or lost. Returns None for any other text."""
    if notation := _NOTATION.fullmatch(text):
        player = (notation[1] or notation[3]).replace(" ", "").replace(":", "-")
        return Claim(player, cause=(notation[2] or notation[4] or "").strip(), is_notation=True)
    if won := _WON_BY.fullmatch(text) or _WON.fullmatch(text):
        return Claim(won[1], cause=won[2])
    return Claim(lost[1], False, lost[2]) if (lost := _LOST.fullmatch(text)) else None


class Players(NamedTuple):
    """The words that a record may use for a side."""

    names: BySide[str]
    colours: Mapping[str, Side] = COLOURS

    def side(self, referee: Referee, word: str) -> Side | None:
        if word in self.colours:
            return referee.side(self.colours[word])
        named = [side for side in SIDES if word and self.names[side].lower() == word]
        return named[0] if len(named) == 1 else (SCORES | _PLAYERS).get(word)


def declare_results(
    referee: Referee,
    results: Sequence[str],
    players: Players,
    *,
    causes: Sequence[str] = (),
    notation_means: EndReason | None = EndReason.RESIGN,
) -> None:
    """Applies all that a record says of its ending. `notation_means` is the cause of a bare `1-0` or `B+`."""
    if referee.position.winner is not None:
        return
    tidied = (" ".join(result[:300].lower().split()) for result in results)
    texts = [text for text in tidied if not _OPEN.fullmatch(text)]
    claims = {text: read_claim(text) or Claim(text) for text in texts if text not in VOID}
    stated = [cause for cause in (*(claim.cause for claim in claims.values()), *causes) if cause]
    known = (each for cause in stated for each, pattern in _CAUSES.items() if pattern.search(cause.lower()))
    reason = next(known, None)
    if reason is EndReason.CHAIN:
        raise bad_record("The record says that a chain ended the game, and the board holds none.")
    if not stated and any(claim.is_notation for claim in claims.values()):
        reason = notation_means
    for claim in claims.values():
        if (side := players.side(referee, claim.player)) is not None:
            referee.declare(side if claim.won else side.other, reason)
    if claims and not referee.over:
        text = next(iter(claims))
        advice = "No game of Hex is drawn." if text == "0" or DRAW.match(text) else "Write it like B+R."
        raise bad_record(f"The result {quoted(text)} names no winner. {advice}")
    if set(texts) & set(VOID):
        referee.abort(EndReason.OPERATOR if EndReason.OPERATOR in causes else reason)
    elif causes and not referee.over:
        raise bad_record(f"The record gives the ending {quoted(causes[0])}, and no winner.")
