import random
from collections import Counter
from itertools import combinations, groupby

import pytest

from t3hex.tournaments import Ending, Format, Pairing, next_round, rounds_needed, standings
from tests.support.crosstables import after_round, after_rounds, field

ROUND_ROBIN, KNOCKOUT, SWISS = Format


def seeds_in(pairings):
    return [tuple(sorted(int(id[1:]) for id in each.players if id)) for each in pairings]


def meetings(table):
    return Counter(frozenset(each.players) for each in table.pairings if all(each.players))


def require_balanced_sides(table, most_excess):
    for player_id, history in table.histories().items():
        sides = [each.players.index(player_id) for each in history if each.ending is Ending.PLAYED]
        assert abs(sides.count(0) - sides.count(1)) <= most_excess
        assert max(len(list(run)) for _, run in groupby(sides)) <= 2


@pytest.mark.parametrize("players", [*range(2, 12), 31, 32])
def test_in_a_round_robin_everyone_meets_once_with_the_sides_as_even_as_they_can_be(players):
    rounds = rounds_needed(ROUND_ROBIN, players)
    table = after_rounds(field(ROUND_ROBIN, players), rounds)
    assert meetings(table) == Counter(map(frozenset, combinations(table.seeds, 2)))
    for history in table.histories().values():
        assert [each.round for each in history] == list(range(1, rounds + 1))
    require_balanced_sides(table, 1 - players % 2)


def test_a_player_who_has_left_a_round_robin_forfeits_without_a_game():
    table = field(ROUND_ROBIN, 4)._replace(withdrawn=frozenset({"p002", "p003", "p004"}))
    assert [(each.ending, each.winner) for each in next_round(table)] == [
        (Ending.NO_RESULT, ""),
        (Ending.FORFEIT, "p001"),
    ]


def test_a_knockout_gives_its_byes_to_the_top_seeds_and_keeps_them_apart():
    table = after_rounds(field(KNOCKOUT, 6), rounds_needed(KNOCKOUT, 6))
    assert seeds_in(table.pairings) == [(1,), (4, 5), (2,), (3, 6), (1, 4), (2, 3), (1, 2)]
    assert [row.rank for row in standings(table)] == [1, 2, 3, 3, 5, 5]


@pytest.mark.parametrize("players", [2, 3, 5, 16, 17, 100])
def test_a_knockout_has_one_winner_and_everyone_else_loses_once(players):
    table = after_rounds(field(KNOCKOUT, players), rounds_needed(KNOCKOUT, players), random.Random(1).choice)
    assert [row.losses for row in standings(table)] == [0] + [1] * (players - 1)


def test_in_a_knockout_a_withdrawal_is_a_forfeit_and_a_voided_win_leaves_a_bye():
    table = after_round(field(KNOCKOUT, 8))
    table.pairings[0] = table.pairings[0]._replace(voided=True)
    semifinals = next_round(table._replace(withdrawn=frozenset({"p002"})))
    assert [(each.ending, each.winner) for each in semifinals] == [
        (Ending.BYE, "p004"),
        (Ending.FORFEIT, "p003"),
    ]


def test_a_swiss_pairs_the_top_half_of_each_score_group_with_its_bottom_half():
    first = next_round(table := field(SWISS, 9))
    assert [each.players for each in first] == [
        ("p001", "p005"),
        ("p006", "p002"),
        ("p003", "p007"),
        ("p008", "p004"),
        ("p009", ""),
    ]
    table = after_round(table)
    points = {row.player_id: row.points for row in standings(table)}
    assert sum(len({points.get(id, 0) for id in each.players}) > 1 for each in next_round(table)) == 1


@pytest.mark.parametrize(("players", "rounds"), [(8, 4), (13, 5), (21, 7), (64, 9), (129, 11)])
def test_a_swiss_repeats_no_pairing_and_no_bye_and_balances_the_sides(players, rounds):
    for seed in range(5):
        table = after_rounds(field(SWISS, players), rounds, random.Random(seed).choice)
        assert max(meetings(table).values()) == 1
        assert len({each.winner for each in table.pairings if each.ending is Ending.BYE}) == rounds * (
            players % 2
        )
        assert {len(history) for history in table.histories().values()} == {rounds}
        require_balanced_sides(table, 2)


def test_a_swiss_of_the_usual_length_leaves_at_most_one_player_unbeaten():
    table = after_rounds(field(SWISS, 64), rounds_needed(SWISS, 64), random.Random(1).choice)
    assert sum(not row.losses for row in standings(table)) <= 1


def test_a_swiss_pairs_a_late_entry_and_passes_over_a_player_who_has_withdrawn():
    table = after_round(field(SWISS, 6))
    table = table._replace(seeds=[*table.seeds, "p007"], withdrawn=frozenset({"p001"}))
    assert sorted(seed for pair in seeds_in(next_round(table)) for seed in pair) == [2, 3, 4, 5, 6, 7]


def test_a_swiss_repeats_a_pairing_only_when_everyone_has_met():
    table = after_rounds(field(SWISS, 4), 3)
    assert set(meetings(table).values()) == {1}
    assert sum(meetings(after_round(table)).values()) == 8


def test_a_swiss_bye_passes_over_a_player_who_has_won_by_forfeit():
    table = field(SWISS, 3)._replace(
        pairings=[
            Pairing(1, ("p001", "p003"), Ending.FORFEIT, "p003"),
            Pairing.bye(1, "p002"),
        ]
    )
    assert next_round(table)[-1] == Pairing.bye(2, "p001")
