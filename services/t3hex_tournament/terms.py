"""Checks what an organiser asks for, and fills in the defaults."""

import unicodedata

from t3hex.refusals import Reason, Refusal
from t3hex.rules.offers import MINUTE, in_words
from t3hex.setups import Setup
from t3hex.times import duration, instant, millis
from t3hex.tournaments.codec import FORMATS_BY_CODE
from t3hex.v1 import tournament_pb2 as pb

DAYS_TO_START = 7
_DAY = 24 * 60 * MINUTE
_DAYS_AHEAD = 30
_LONGEST_NAME = 60
_MOST_ROUNDS = 15
_SHORTEST_MOVE_LIMIT = 5_000  # A player may hear of their game two seconds after it starts.
_USUAL_PAUSE = 30_000
_MOST_IN_ROUND_ROBIN, _MOST_FOR_A_PLAYER, _MOST_FOR_AN_OPERATOR = 32, 128, 512


def checked_terms(asked: pb.TournamentTerms, *, by_operator: bool) -> pb.TournamentTerms:
    format = asked.format or pb.TOURNAMENT_FORMAT_SWISS
    pause = millis(asked.pause) if asked.HasField("pause") else _USUAL_PAUSE
    most = _MOST_FOR_AN_OPERATOR if by_operator else _MOST_FOR_A_PLAYER
    most = _MOST_IN_ROUND_ROBIN if format == pb.TOURNAMENT_FORMAT_ROUND_ROBIN else most
    if asked.rated and not by_operator:
        raise Refusal(Reason.NOT_ALLOWED, "Only an operator's tournament may be rated.")
    if format not in FORMATS_BY_CODE:
        raise _bad("A tournament is a Swiss, a round robin or a knockout.")
    if asked.round_count and format != pb.TOURNAMENT_FORMAT_SWISS:
        raise _bad(
            "Only a Swiss has a choice of rounds. In the others they follow from the number of players."
        )
    if not 0 <= asked.round_count <= _MOST_ROUNDS:
        raise _bad(f"A Swiss has 1 to {_MOST_ROUNDS} rounds, not {asked.round_count}.")
    if not 2 <= (asked.max_players or most) <= most:
        raise _bad(f"This tournament may have 2 to {most} players, not {asked.max_players}.")
    if not 0 <= pause <= _DAY:
        raise _bad("The pause between rounds is from 0 seconds to a day.")
    setup = Setup.offered(asked.setup, against_zen=False)
    if setup.move_limit and setup.move_limit < _SHORTEST_MOVE_LIMIT:
        message = f"A tournament's move limit is at least {in_words(_SHORTEST_MOVE_LIMIT)}, so that players can arrive."
        raise Refusal(Reason.MOVE_LIMIT_NOT_OFFERED, message)
    return pb.TournamentTerms(
        name=_checked_name(asked.name),
        format=format,
        setup=setup.message(),
        round_count=asked.round_count,
        start_time=asked.start_time if asked.HasField("start_time") else None,
        pause=duration(pause),
        max_players=asked.max_players or most,
        rated=asked.rated,
        unlisted=asked.unlisted,
    )


def first_due(terms: pb.TournamentTerms, now: int) -> int:
    """When the tournament is to start by itself, or else to be given up."""
    if not terms.HasField("start_time"):
        return now + DAYS_TO_START * _DAY
    if not now < (start := instant(terms.start_time)) <= now + _DAYS_AHEAD * _DAY:
        raise _bad(f"The start must be in the future, and within {_DAYS_AHEAD} days.")
    return start


def _checked_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text[: 10 * _LONGEST_NAME]).split())
    if not 1 <= len(name) <= _LONGEST_NAME:
        raise Refusal(Reason.BAD_NAME, f"A tournament needs a name of 1 to {_LONGEST_NAME} characters.")
    if unprintable := [each for each in name if not each.isprintable()]:
        raise Refusal(Reason.BAD_NAME, f"A tournament's name cannot hold the character {unprintable[0]!a}.")
    return name


def _bad(message: str) -> Refusal:
    return Refusal(Reason.BAD_REQUEST, message)
