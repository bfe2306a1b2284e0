"""Works out a tournament's standings again from the logs of its games, and compares them with the server's."""

from collections import Counter
from collections.abc import Iterator

from t3hex.audit.verdicts import Finding, Verdict
from t3hex.ids import is_id
from t3hex.records.limits import bad_record
from t3hex.refusals import quoted
from t3hex.setups import Setup
from t3hex.tournaments import Crosstable, Ending, Pairing, Standing, standings
from t3hex.tournaments.codec import FORMATS_BY_CODE, crosstable_in, decode_standing
from t3hex.tournaments.crosstable import game_id_for
from t3hex.v1.tournament_pb2 import TOURNAMENT_STATUS_FINISHED, GetTournamentResponse


class TournamentAudit:
    """Takes the answer to a `GetTournament` with `all_rounds`, and the verdicts on any logs.

    A result that has no game, such as a bye, is taken as stated.
    """

    def __init__(self, view: GetTournamentResponse) -> None:
        if view.tournament.terms.format not in FORMATS_BY_CODE:
            raise bad_record("The tournament's line does not give its format.")
        if not is_id(view.tournament.tournament_id):
            raise bad_record(f"The tournament's line has a bad id, {quoted(view.tournament.tournament_id)}.")
        self.tournament = view.tournament
        self.logs: dict[str, Verdict] = {}
        self._stated = list(map(decode_standing, view.standings))
        self._table = crosstable_in(view)
        self._setup = Setup.of(view.tournament.terms.setup)
        self._game_ids = {self._game_id(pairing) for pairing in self._table.pairings}
        self._left_out: set[str] = set()
        _require_well_formed(self._table)

    def add(self, verdict: Verdict) -> None:
        """Other games are passed over. Of two copies of a log, a broken one counts, and then one with a ruling."""
        if verdict.game_id in self._game_ids:
            copies = verdict, self.logs.get(verdict.game_id, verdict)
            self.logs[verdict.game_id] = max(
                copies, key=lambda each: (each.finding is Finding.BROKEN, bool(each.void), each.event_number)
            )
        elif verdict.state and any(
            verdict.game_id == self._game_id(Pairing(round, verdict.state.terms.players))
            for round in range(1, self._table.round + 1)
        ):
            self._left_out.add(verdict.game_id)

    def recomputed(self) -> tuple[list[Standing], list[str]]:
        """Returns the standings by the logs, and a sentence for each fault."""
        faults = [f"Game {each} belongs to the tournament, but is in no pairing." for each in self._left_out]
        pairings = []
        for stated in self._table.pairings:
            proven, fault = self._proven(stated)
            pairings.append(proven)
            if fault or proven != stated:
                fault = fault or "The stated result is not the one in its log."
                faults.append(f"Round {stated.round}, game {self._game_id(stated)}: {fault}")
        ranked = standings(self._table._replace(pairings=pairings))
        return ranked, faults or list(_differences(self._stated, ranked))

    def _proven(self, stated: Pairing) -> tuple[Pairing, str]:
        game_id, unproven = self._game_id(stated), stated._replace(ending=Ending.NO_RESULT, winner="")
        if stated.ending is None:
            finished = self.tournament.status == TOURNAMENT_STATUS_FINISHED
            return stated, "It has no result, though the tournament is finished." if finished else ""
        if (verdict := self.logs.get(game_id)) is None:
            needs_log = stated.game_id or stated.voided or stated.ending is Ending.PLAYED
            return (unproven, "Its log is missing.") if needs_log else (stated, "")
        if verdict.state is None or verdict.state.outcome is None:
            return unproven, f"Its log is {verdict}"
        terms, setup = verdict.state.terms, self._setup
        expected = (
            stated.players,
            *setup[:3],
            setup.move_limit or terms.move_limit,
            self.tournament.terms.rated,
        )
        if (terms.players, terms.variant, terms.size, terms.bank, terms.move_limit, terms.rated) != expected:
            return unproven, "Its log has other players or terms."
        proven = stated.ended_with(verdict.state.outcome)
        return proven._replace(game_id=game_id, voided=verdict.void is not None), ""

    def _game_id(self, pairing: Pairing) -> str:
        return game_id_for(self.tournament.tournament_id, pairing.round, pairing.players)


def _require_well_formed(table: Crosstable) -> None:
    players, round = set(table.seeds), 0
    if len(players) < len(table.seeds) or "" in players:
        raise bad_record("The standings have a player twice, or a row with no player.")
    for pairing in table.pairings:
        first, second = pairing.players
        if not 0 < pairing.round in (round, round + 1):
            raise bad_record(f"The pairings are out of order: round {pairing.round} follows round {round}.")
        round = pairing.round
        if not players >= {first, second or first} or pairing.winner not in ("", first, second):
            raise bad_record(f"A pairing of round {round} names a player who does not belong in it.")
    seats = Counter(
        (each.round, player_id) for each in table.pairings for player_id in filter(None, each.players)
    )
    for (round, player_id), count in seats.items():
        if count > 1:
            raise bad_record(f"Player {player_id} is paired twice in round {round}.")


def _differences(stated: list[Standing], ranked: list[Standing]) -> Iterator[str]:
    by_player = {standing.player_id: standing for standing in stated}
    for standing in ranked:
        for name, by_logs, given in zip(
            Standing._fields, standing, by_player[standing.player_id], strict=True
        ):
            if by_logs != given:
                yield f"Player {standing.player_id}: the logs give {name} {by_logs}, and the standings {given}."
