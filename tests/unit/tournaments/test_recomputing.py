import json

import pytest

from t3hex.audit.files import FileAudit
from t3hex.audit.tournaments import TournamentAudit
from t3hex.exports.logs import write_log
from t3hex.exports.tournaments import tournament_in, write_tournament
from t3hex.setups import asked_setup
from t3hex.tournaments import Crosstable, Format, next_round, standings
from t3hex.tournaments.codec import encode_pairing
from t3hex.tournaments.crosstable import game_id_for
from t3hex.v1 import tournament_pb2 as pb
from tests.support.calls import refused
from tests.support.games import KEY, SOLDIERS_WIN, LocalGame

ID, PLAYERS = "t" * 16, [letter * 16 for letter in "abc"]


def round_robin():
    table, logs = Crosstable(Format.ROUND_ROBIN, PLAYERS, []), []
    for _ in PLAYERS:
        for pairing in next_round(table):
            if not pairing.ending:
                game_id = game_id_for(ID, pairing.round, pairing.players)
                game = LocalGame(game_id=game_id, players=pairing.players).play(*SOLDIERS_WIN)
                pairing = pairing._replace(game_id=game_id).ended_with(game.state.outcome)
                logs.append(write_log(game.log.entries))
            table.pairings.append(pairing)
    terms = pb.TournamentTerms(format=pb.TOURNAMENT_FORMAT_ROUND_ROBIN, setup=asked_setup("t3", 6, 10))
    view = pb.GetTournamentResponse(
        tournament=pb.Tournament(tournament_id=ID, terms=terms, status=pb.TOURNAMENT_STATUS_FINISHED),
        standings=[pb.TournamentStanding(**row._asdict()) for row in standings(table)],
        pairings=map(encode_pairing, table.pairings),
    )
    return standings(table), write_tournament(view), logs


STANDINGS, HEAD, LOGS = round_robin()


def recomputed(change=lambda head: None, logs=LOGS):
    change(head := json.loads(HEAD))
    file = FileAudit([(json.dumps(head) + "\n" + "".join(logs)).encode()], [KEY.public])
    verdicts = [verdict for _, verdict in file]
    audit = TournamentAudit(tournament_in(file.tournaments[0]))
    for verdict in verdicts:
        audit.add(verdict)
    return audit.recomputed()


def test_the_logs_give_the_standings_and_other_games_are_passed_over():
    other = write_log(LocalGame(players=tuple(PLAYERS[:2])).play(*SOLDIERS_WIN).log.entries)
    assert recomputed(logs=[*LOGS, other, *LOGS]) == (STANDINGS, [])


def test_a_field_from_a_later_release_is_passed_over():
    assert recomputed(lambda head: head["tournament"].update(prize="a cup")) == (STANDINGS, [])


def test_a_false_result_is_named_and_the_standings_follow_the_log():
    def reverse(head):
        head["pairings"][0]["winner_id"] = head["pairings"][0]["left_right_player_id"]

    ranked, [fault] = recomputed(reverse)
    assert (ranked, "not the one in its log" in fault) == (STANDINGS, True)


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        (lambda head: head["standings"][0].update(points=2), "give points 1, and the standings 2"),
        (lambda head: head["standings"][2].update(rank=3), "give rank 1"),
        (lambda head: head["pairings"].pop(0), "is in no pairing"),
        (lambda head: head["pairings"][0].pop("ending"), "has no result"),
        (lambda head: head["pairings"][0].update(voided=True), "not the one in its log"),
        (lambda head: head["tournament"]["terms"].update(rated=True), "other players or terms"),
    ],
)
def test_a_false_statement_is_found(change, saying):
    assert saying in recomputed(change)[1][0]


@pytest.mark.parametrize(
    ("first", "saying"),
    [
        ("", "missing"),
        (LOGS[0].replace('"a6"', '"b6"'), "BROKEN"),
        (LOGS[0].partition("\n")[0] + "\n", "not sealed"),
    ],
    ids=["missing", "edited", "cut short"],
)
def test_a_game_counts_only_with_its_whole_log(first, saying):
    ranked, [fault] = recomputed(logs=[first, *LOGS[1:]])
    assert (sum(row.points for row in ranked), saying in fault) == (2, True)


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        (lambda head: head["standings"].pop(), "does not belong"),
        (lambda head: head["standings"].append(head["standings"][0]), "twice"),
        (lambda head: head["pairings"].insert(0, head["pairings"][1]), "paired twice"),
        (lambda head: head["pairings"][0].update(round=2**30), "out of order"),
        (lambda head: head["pairings"][0].update(round="first"), "damaged"),
        (lambda head: head.update(tournament=7), "damaged"),
        (lambda head: head["tournament"].update(tournament_id=" t"), "bad id"),
        (lambda head: head["tournament"].pop("terms"), "format"),
    ],
)
def test_a_line_that_makes_no_sense_is_refused(change, saying):
    with refused("BAD_RECORD", saying):
        recomputed(change)
