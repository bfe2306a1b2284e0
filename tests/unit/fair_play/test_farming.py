import random

import pytest

from tests.support.populations import CAPPED, Pools, a_whole_club, honest_games, rated_share, warmed_up_guests


def busy_pools():
    pools = Pools()
    for day, winner, loser in honest_games(20, 5, 3, seed=1):
        pools.play(winner, loser, day)
    return pools


@pytest.mark.parametrize("scheme", CAPPED)
def test_rule_18_thrown_games_earn_30_points_a_day_at_most(scheme):
    pools, rng = Pools(), random.Random(1)
    for winner, loser in scheme(rng, 100):
        pools.play(winner, loser)
    assert 0 < pools.points["cheat"] <= 30
    assert sum(game.winner == "cheat" for game in pools.rated) == 5


def test_a_ring_that_imitates_a_new_club_earns_72_points_at_most():
    pools = Pools()
    for winner, loser in a_whole_club(random.Random(1), 100):
        pools.play(winner, loser)
    assert 30 < pools.points["cheat"] <= 72


def test_a_ring_that_was_made_days_before_earns_60_points_a_day_from_wins_alone():
    pools = Pools()
    for winner, loser in warmed_up_guests(random.Random(1), 100):
        pools.play(winner, loser, day=2 if winner == "cheat" else 0)
    assert pools.points["cheat"] == 60


def test_rule_18_a_friend_with_a_real_record_can_throw_five_games_a_day():
    pools = busy_pools()
    for day in (4, 5):
        assert [pools.play("cheat", "honest 0", day) for _ in range(7)] == [True] * 5 + [False] * 2


@pytest.mark.parametrize("players", [20, 2_000])
def test_rule_18_at_least_95_in_100_honest_games_are_rated(players):
    assert rated_share(players, games_a_day=5, days=7 if players == 20 else 3, seed=1) >= 0.95


def test_the_first_game_of_two_newcomers_is_rated():
    assert Pools().play("one", "other")


def test_no_run_of_losses_makes_a_players_games_unrated():
    pools = busy_pools()
    assert all(pools.play(f"guest {number}", "thrower", 4) for number in range(50))
    assert pools.play("honest 0", "thrower", 4.5)


def test_a_farmer_still_loses_points_to_established_players():
    pools = busy_pools()
    assert [pools.play("cheat", f"guest {number}", 4) for number in range(6)] == [True] * 5 + [False]
    assert all(pools.play(f"honest {number}", "cheat", 4.5) for number in range(10))
