"""A tournament's way from open to running, and on to finished or cancelled."""

from t3hex.times import set_time
from t3hex.tournaments import rounds_needed
from t3hex.tournaments.codec import FORMATS_BY_CODE
from t3hex.v1 import tournament_pb2 as pb


def is_over(tournament: pb.Tournament) -> bool:
    return tournament.status in (pb.TOURNAMENT_STATUS_FINISHED, pb.TOURNAMENT_STATUS_CANCELLED)


def field_may_change(tournament: pb.Tournament) -> bool:
    """A round robin's schedule and a knockout's bracket are fixed at the start."""
    return tournament.status == pb.TOURNAMENT_STATUS_OPEN or (
        tournament.status == pb.TOURNAMENT_STATUS_RUNNING
        and tournament.terms.format == pb.TOURNAMENT_FORMAT_SWISS
        and tournament.round < tournament.terms.round_count
    )


def takes_entries(tournament: pb.Tournament) -> bool:
    return field_may_change(tournament) and tournament.player_count < tournament.terms.max_players


def begin(tournament: pb.Tournament, now: int) -> None:
    terms, tournament.status = tournament.terms, pb.TOURNAMENT_STATUS_RUNNING
    terms.round_count = terms.round_count or rounds_needed(
        FORMATS_BY_CODE[terms.format], tournament.player_count
    )
    set_time(terms.start_time, now)
    set_time(tournament.next_round_time, now)


def finish(tournament: pb.Tournament, now: int) -> None:
    tournament.status, tournament.terms.round_count = pb.TOURNAMENT_STATUS_FINISHED, tournament.round
    _end(tournament, now)


def cancel(tournament: pb.Tournament, now: int, reason: str) -> None:
    tournament.status, tournament.cancel_reason = pb.TOURNAMENT_STATUS_CANCELLED, reason
    _end(tournament, now)


def _end(tournament: pb.Tournament, now: int) -> None:
    tournament.ClearField("next_round_time")
    set_time(tournament.end_time, now)
