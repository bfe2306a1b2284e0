from collections import Counter

import pytest

from t3hex.log.commands import Abort, ClaimTimeout, Resign
from t3hex.log.views import game_view
from t3hex_matchmaker.fair_play.no_shows import attendance, wait_seconds
from t3hex_matchmaker.pairing import pair_up
from t3hex_matchmaker.seeks import Seek
from tests.support.games import FIRST, SECOND, LocalGame


@pytest.mark.parametrize(
    ("moves", "end", "after", "expected"),
    [
        ([], None, 0, (None, None)),
        (["a1", "b1", "c1"], None, 0, ("came", None)),
        ([], ClaimTimeout(), 61_000, ("no_show", "excused")),
        (["a1"], ClaimTimeout(), 61_000, ("came", "no_show")),
        ([], Resign(FIRST), 1_000, ("no_show", "excused")),
        ([], Resign(SECOND), 1_000, ("excused", "no_show")),
        ([], Resign(SECOND), 20_000, ("no_show", "excused")),
        (["a1"], Resign(SECOND), 20_000, ("came", "no_show")),
        (["a1"], Resign(FIRST), 1_000, ("came", "excused")),
        (["a1", "swap"], ClaimTimeout(), 61_000, ("no_show", "came")),
        (["a1", "b1", "c1", "d1"], ClaimTimeout(), 61_000, ("came", "came")),
        ([], Abort(), 1_000, ("excused", "excused")),
    ],
)
def test_a_no_show_is_whoever_caused_the_abort(moves, end, after, expected):
    game = LocalGame().play(*moves)
    if end:
        game.do(end, after=after)
    assert tuple(attendance(game_view(game.log.last_step), side) for side in (FIRST, SECOND)) == expected


def test_the_wait_begins_at_the_third_no_show_and_doubles():
    assert [wait_seconds(count, 60) for count in range(6)] == [0, 0, 0, 60, 120, 240]


def seek(name, rating, address, newcomer):
    return Seek(name, name, ["six"], [rating], seen_time=9, address=address, newcomer=newcomer)


def test_one_address_of_newcomers_holds_up_three_strangers_and_then_meets_only_itself():
    ghosts = [seek(f"ghost {n}", 10 * n, "haunted", True) for n in range(20)]
    honest = [seek(f"honest {n}", 10 * n + 1, f"home {n}", n % 2 == 0) for n in range(20)]
    waiting, trials, kinds = [*ghosts, *honest], Counter(), Counter()
    while pairs := pair_up(waiting, 9, trials):
        kinds.update(pair.first.player_id[0] + pair.second.player_id[0] for pair in pairs)
        waiting = [each for each in waiting if all(each not in pair for pair in pairs)]
    assert kinds == {"gh": 3, "gg": 8, "hh": 8}


def test_a_class_of_newcomers_at_one_address_is_paired_at_once():
    assert len(pair_up([seek(str(n), 1000, "school", True) for n in range(40)], 9, Counter())) == 20
