from hypothesis import given
from hypothesis import strategies as st

from t3hex_matchmaker.pairing import pair_up
from t3hex_matchmaker.seeks import Seek

NOW = 1000.0


def seek(name, rating, *, waited=0.0, pools=("six",), seen=NOW, **more):
    return Seek(
        name, name, list(pools), [rating] * len(pools), create_time=NOW - waited, seen_time=seen, **more
    )


def paired(*seeks):
    return {"".join(sorted(pair.first.player_id + pair.second.player_id)) for pair in pair_up(seeks, NOW)}


def test_the_closest_ratings_are_paired_first():
    seeks = [
        seek(name, rating, waited=9)
        for name, rating in zip("abcde", (1000, 1100, 1106, 1300, 1330), strict=True)
    ]
    assert paired(*seeks) == {"bc", "de"}


def test_the_range_widens_with_the_wait_until_any_two_are_paired():
    def after(waited, gap):
        return bool(paired(seek("a", 1000, waited=waited), seek("b", 1000 + gap)))

    assert (after(0, 12), after(0, 100), after(2, 100), after(2, 9000), after(4, 9000)) == (
        True,
        False,
        True,
        False,
        True,
    )


def test_seeks_in_different_pools_are_not_paired():
    assert paired(seek("a", 1000, waited=9), seek("b", 1000, pools=["eight"])) == set()


def test_a_rematch_is_paired_only_with_the_same_rematch():
    assert paired(seek("a", 1000, rematch_of="x"), seek("b", 1000), seek("c", 1000, rematch_of="y")) == set()


def test_a_seek_that_has_not_been_seen_since_the_other_arrived_is_not_paired():
    assert paired(seek("a", 1000, waited=9, seen=NOW - 0.5), seek("b", 1000, waited=0.1)) == set()


@given(st.lists(st.tuples(st.integers(900, 1100), st.sets(st.sampled_from("xyz"), min_size=1)), max_size=20))
def test_a_seek_in_several_pools_is_in_one_pair_at_most(wishes):
    seeks = [seek(str(n), rating, waited=9, pools=sorted(pools)) for n, (rating, pools) in enumerate(wishes)]
    pairs = pair_up(seeks, NOW)
    players = [member.player_id for pair in pairs for member in (pair.first, pair.second)]
    assert len(players) == len(set(players))
    assert all(pair.pool in pair.first.pools and pair.pool in pair.second.pools for pair in pairs)


def test_promise_7_two_seeks_of_one_player_are_not_a_pair():
    assert paired(seek("a", 1000, waited=9), seek("b", 1000, waited=9)._replace(player_id="a")) == set()
