"""Tournaments as text, and as JSON for scripts."""

from collections.abc import Mapping, Sequence
from typing import Any

from t3hex.client.lookups import Lookups
from t3hex.rules.offers import MINUTE, in_words
from t3hex.setups import Setup
from t3hex.times import instant, millis
from t3hex.tournaments import Ending, Format, Pairing, Standing
from t3hex.tournaments.codec import FORMATS_BY_CODE, decode_pairing, decode_standing
from t3hex.tournaments.standings import RANKED_BY
from t3hex.v1 import tournament_pb2 as pb
from t3hex_cli.output import local_time, printable, say, table

_FORMATS = {Format.SWISS: "Swiss", Format.ROUND_ROBIN: "Round robin", Format.KNOCKOUT: "Knockout"}
_MEASURES = {
    "points": "Points",
    "buchholz": "Buchholz",
    "sonneborn_berger": "S-B",
    "direct_encounter": "Direct",
    "wins": "Wins",
}


def describe(tournament: pb.Tournament) -> str:
    terms = tournament.terms
    kind = f"{_FORMATS[FORMATS_BY_CODE[terms.format]]}, {_game(terms)}"
    players = f"{tournament.player_count} player{'s' * (tournament.player_count != 1)}"
    return printable(
        f"{terms.name}: {kind}, {players}. {_stage(tournament)}. {tournament.cancel_reason}"
    ).strip()


def list_tournaments(tournaments: Sequence[pb.Tournament]) -> None:
    table(
        ("Tournament", "Name", "Format", "Games", "Players", "Stage", "Official"),
        (
            (
                each.tournament_id,
                each.terms.name,
                _FORMATS[FORMATS_BY_CODE[each.terms.format]],
                _game(each.terms),
                each.player_count,
                _stage(each),
                "no" if each.organiser_id else "yes",
            )
            for each in tournaments
        ),
    )


async def show_view(lookups: Lookups, view: pb.GetTournamentResponse) -> None:
    names = await lookups.names(row.player_id for row in view.standings)
    say(describe(view.tournament))
    if view.standings:
        say()
        out = {
            row.player_id: f"{names[row.player_id]} ({_status(row).replace('_', '-')})"
            for row in view.standings
            if row.status != pb.ENTRY_STATUS_ACTIVE
        }
        show_standings(view.tournament, list(map(decode_standing, view.standings)), names | out)
    if pairings := list(map(decode_pairing, view.pairings)):
        say(f"\nRound {pairings[0].round}")
        sides = Setup.of(view.tournament.terms.setup).variant.side_names
        table(
            (*map(str.capitalize, sides), "Result", "Game"),
            ((*(names.get(id, "") for id in each.players), _result(each), each.game_id) for each in pairings),
        )


def show_standings(
    tournament: pb.Tournament, standings: Sequence[Standing], names: Mapping[str, str]
) -> None:
    measures = RANKED_BY[FORMATS_BY_CODE[tournament.terms.format]]
    table(
        ("Rank", "Player", *(_MEASURES[name] for name in measures)),
        (
            (row.rank, names.get(row.player_id, row.player_id), *(getattr(row, name) for name in measures))
            for row in standings
        ),
    )


def tournament_summary(tournament: pb.Tournament) -> dict[str, Any]:
    terms = tournament.terms
    return {
        "tournament_id": tournament.tournament_id,
        "name": terms.name,
        "format": FORMATS_BY_CODE[terms.format],
        "variant": terms.setup.variant,
        "size": terms.setup.size,
        "minutes": millis(terms.setup.bank) / MINUTE,
        "rated": terms.rated,
        "organiser_id": tournament.organiser_id or None,
        "status": pb.TournamentStatus.Name(tournament.status).removeprefix("TOURNAMENT_STATUS_").lower(),
        "start_time": terms.start_time.ToJsonString() if terms.HasField("start_time") else None,
        "round": tournament.round,
        "rounds": terms.round_count or None,
        "players": tournament.player_count,
    }


def view_summary(view: pb.GetTournamentResponse) -> dict[str, Any]:
    return tournament_summary(view.tournament) | {
        "standings": [decode_standing(row)._asdict() | {"status": _status(row)} for row in view.standings],
        "pairings": [decode_pairing(pairing)._asdict() for pairing in view.pairings],
    }


def _game(terms: pb.TournamentTerms) -> str:
    variant, size, bank, _ = Setup.of(terms.setup)
    return f"{variant.display_name} {size}x{size}, {in_words(bank or 0)} each" + ", rated" * terms.rated


def _stage(tournament: pb.Tournament) -> str:
    terms = tournament.terms
    if tournament.status == pb.TOURNAMENT_STATUS_OPEN:
        return f"Starts {local_time(instant(terms.start_time))}" if terms.HasField("start_time") else "Open"
    if tournament.status == pb.TOURNAMENT_STATUS_RUNNING:
        if tournament.HasField("next_round_time"):
            return f"Round {tournament.round + 1} of {terms.round_count} is next"
        return f"Round {tournament.round} of {terms.round_count}"
    return "Finished" if tournament.status == pb.TOURNAMENT_STATUS_FINISHED else "Cancelled"


def _status(row: pb.TournamentStanding) -> str:
    return pb.EntryStatus.Name(row.status).removeprefix("ENTRY_STATUS_").lower()


def _result(pairing: Pairing) -> str:
    if pairing.voided:
        return "voided"
    if pairing.ending in (Ending.PLAYED, Ending.FORFEIT):
        score = "1-0" if pairing.winner == pairing.players[0] else "0-1"
        return score + ", forfeit" * (pairing.ending is Ending.FORFEIT)
    return pairing.ending.replace("_", " ") if pairing.ending else "in play"
