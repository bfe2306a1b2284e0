from itertools import islice
from random import Random

import pytest

from t3hex import Side
from t3hex_cli.gtp.schedule import every_opening, random_openings, schedule
from t3hex_cli.gtp.score import interval
from tests.support.calls import refused


def test_each_random_opening_is_played_from_both_sides_and_the_seed_fixes_them():
    fixtures = schedule(random_openings(8, 2, seed=5), 200)
    assert [fixture.first_side for fixture in fixtures] == list(Side) * 100
    assert [each.opening for each in fixtures[::2]] == [each.opening for each in fixtures[1::2]]
    assert len({fixture.opening for fixture in fixtures}) == 100
    assert fixtures == schedule(random_openings(8, 2, 5), 200) != schedule(random_openings(8, 2, 6), 200)


def test_openings_come_again_only_when_all_have_come():
    openings = list(islice(random_openings(2, 1, seed=0), 8))
    assert sorted(openings[:4]) == sorted(openings[4:]) == sorted(islice(every_opening(2), 4))


def test_an_opening_long_enough_to_end_the_game_is_refused():
    with refused("BAD_REQUEST", "at most 6 moves"):
        schedule(random_openings(4, 7, seed=0), 2)


def test_for_independent_games_the_interval_is_wilsons():
    assert interval([[True]] * 55 + [[False]] * 45) == pytest.approx((0.4524, 0.6439), abs=1e-4)
    assert interval([[True]] * 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_pairs_that_always_agree_count_once_and_pairs_that_split_count_no_more_than_their_games():
    singles = [[True]] * 30 + [[False]] * 20
    assert interval([wins * 2 for wins in singles]) == pytest.approx(interval(singles))
    assert interval([[True, False]] * 25) == pytest.approx(interval([[True], [False]] * 25))


@pytest.mark.parametrize("agreement", [0, 0.5, 1])
def test_the_interval_holds_the_true_share_about_95_times_in_100(agreement):
    random, held = Random(0), 0
    for _ in range(1000):
        firsts = [random.random() < 0.6 for _ in range(50)]
        rounds = [[won, won if random.random() < agreement else random.random() < 0.6] for won in firsts]
        low, high = interval(rounds)
        held += low <= 0.6 <= high
    assert 930 <= held <= 975
