import pytest

from t3hex import Side
from t3hex.log.events import EndReason, Outcome
from t3hex.tournaments import Crosstable, Ending, Format, Pairing, standings
from tests.support.crosstables import after_rounds, field


def table_of(format, *rounds):
    """`AB` is a win for A over B, `A` a bye, `AB-` a forfeit by B, `AB!` a voided win, and `AB?` a game in play."""
    pairings = [_pairing(round, word) for round, words in enumerate(rounds, 1) for word in words.split()]
    return Crosstable(format, sorted(set(filter(str.isalpha, "".join(rounds)))), pairings)


def _pairing(round, word):
    if len(word) == 1:
        return Pairing.bye(round, word)
    if word.endswith("?"):
        return Pairing(round, tuple(word[:2]))
    ending = Ending.FORFEIT if word.endswith("-") else Ending.PLAYED
    return Pairing(round, tuple(word[:2]), ending, word[0], voided=word.endswith("!"))


def rows(table, *columns):
    return [(row.rank, row.player_id, *(getattr(row, name) for name in columns)) for row in standings(table)]


def test_a_swiss_breaks_ties_by_buchholz_and_then_by_sonneborn_berger():
    table = table_of(Format.SWISS, "AD BE CF", "AB CD EF", "AC BF DE")
    assert rows(table, "points", "buchholz", "sonneborn_berger") == [
        (1, "A", 3, 5, 5),
        (2, "B", 2, 4, 1),
        (2, "C", 2, 4, 1),
        (4, "D", 1, 6, 1),
        (5, "E", 1, 3, 0),
        (6, "F", 0, 5, 0),
    ]
    level_on_buchholz = table_of(Format.SWISS, "BA DC", "AC DB", "AD CB")
    assert rows(level_on_buchholz, "points", "buchholz", "sonneborn_berger") == [
        (1, "A", 2, 4, 3),
        (2, "D", 2, 4, 2),
        (3, "B", 1, 5, 2),
        (4, "C", 1, 5, 1),
    ]


def test_in_a_swiss_a_round_without_a_game_counts_as_an_opponent_with_the_players_own_points():
    table = table_of(Format.SWISS, "AB C", "AC- DB")
    assert rows(table, "points", "wins", "buchholz", "sonneborn_berger") == [
        (1, "A", 2, 1, 2, 2),
        (2, "C", 1, 0, 2, 1),
        (3, "D", 1, 1, 1, 0),
        (4, "B", 0, 0, 3, 0),
    ]


def test_a_game_in_play_counts_for_nothing():
    assert standings(table_of(Format.SWISS, "AB CD", "AC? BD?")) == standings(table_of(Format.SWISS, "AB CD"))


def test_a_round_robin_breaks_a_tie_by_the_game_between_the_players():
    table = table_of(Format.ROUND_ROBIN, "BA DC", "AC BD", "AD CB")
    assert rows(table, "points", "direct_encounter") == [
        (1, "B", 2, 1),
        (2, "A", 2, 0),
        (3, "D", 1, 1),
        (4, "C", 1, 0),
    ]


def test_three_who_beat_each_other_in_a_ring_share_first_place_and_their_byes_score_nothing():
    table = table_of(Format.ROUND_ROBIN, "AB C", "BC A", "CA B")
    assert rows(table, "points") == [(1, "A", 1), (1, "B", 1), (1, "C", 1)]


@pytest.mark.parametrize("format", [Format.SWISS, Format.ROUND_ROBIN])
def test_a_voided_game_scores_for_nobody(format):
    found = rows(table_of(format, "AB! CD"), "points", "wins", "losses")
    assert sorted(row[1:] for row in found) == [
        ("A", 0, 0, 0),
        ("B", 0, 0, 0),
        ("C", 1, 1, 0),
        ("D", 0, 0, 1),
    ]


def test_voiding_a_knockout_winners_semifinal_gives_first_place_to_the_runner_up():
    table = after_rounds(field(Format.KNOCKOUT, 4), 2)
    table.pairings[0] = table.pairings[0]._replace(voided=True)
    assert rows(table) == [(1, "p002"), (2, "p001"), (2, "p003"), (2, "p004")]


@pytest.mark.parametrize(
    ("outcome", "ending", "winner"),
    [
        (Outcome(Side.LEFT_RIGHT, EndReason.TIME, Side.TOP_BOTTOM), Ending.PLAYED, "B"),
        (Outcome(None, EndReason.TIME, Side.TOP_BOTTOM), Ending.FORFEIT, "B"),
        (Outcome(None, EndReason.RESIGN, Side.LEFT_RIGHT), Ending.FORFEIT, "A"),
        (Outcome(None, EndReason.OPERATOR, None), Ending.NO_RESULT, ""),
    ],
)
def test_rule_26_a_player_who_aborts_a_tournament_game_forfeits_it(outcome, ending, winner):
    assert Pairing(1, ("A", "B")).ended_with(outcome) == Pairing(1, ("A", "B"), ending, winner)
