"""The boards and clocks that a game's maker chooses, and the pools and ratings that an operator adds."""

import pytest

from t3hex import DICE, T3
from t3hex.catalogue import PUBLISHED
from t3hex.setups import Setup, asked_setup
from t3hex_matchmaker.seeks import is_rated, pool_of, setup_of
from t3hex_runtime.catalogue_settings import CatalogueSettings
from t3hex_runtime.errors import StartError
from t3hex_runtime.settings import read_settings
from tests.support.calls import refused
from tests.support.games import MINUTE


def chosen(*asked, zen=False):
    return Setup.offered(asked_setup(*asked), against_zen=zen)


@pytest.fixture
def catalogue_with(monkeypatch):
    def read(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"T3HEX_EXTRA_{name.upper()}", value)
        return read_settings(CatalogueSettings, listen="127.0.0.1:7733").catalogue

    return read


def test_rule_25_people_play_on_any_board_from_5_to_19_with_the_clocks_that_they_choose():
    for size in range(5, 20):
        assert chosen("t3", size, None) == Setup(T3, size, 10 * MINUTE, None)
        assert chosen("t3", size, 2.5, 7) == Setup(T3, size, 150_000, 7000)
    assert chosen("t3", None, 120, 7200) == Setup(T3, 6, 120 * MINUTE, 120 * MINUTE)
    assert Setup.of((shortest := chosen("t3", 19, 1 / 6, 1)).message()) == shortest == (T3, 19, 10_000, 1000)


@pytest.mark.parametrize(
    ("asked", "reason", "words"),
    [
        (("t3", 4, None), "BOARD_NOT_OFFERED", "5 × 5 to 19 × 19, not 4 × 4"),
        (("t3", 20, None), "BOARD_NOT_OFFERED", "5 × 5 to 19 × 19, not 20 × 20"),
        (("t3", -11, None), "BOARD_NOT_OFFERED", "-11 × -11"),
        (("t3", 11, 0), "BANK_NOT_OFFERED", "from 10 seconds to 2 hours, in whole seconds, not 0 seconds"),
        (("t3", 11, 121), "BANK_NOT_OFFERED", "not 121 minutes"),
        (("t3", 11, -5), "BANK_NOT_OFFERED", "not -5 minutes"),
        (("t3", 11, float("nan")), "BANK_NOT_OFFERED", "nan minutes each"),
        (("t3", 11, 5, 0), "MOVE_LIMIT_NOT_OFFERED", "from 1 second to 2 hours"),
        (("t3", 11, 5, 1.5), "MOVE_LIMIT_NOT_OFFERED", "not 1.5 seconds"),
        (("t3", 11, 5, 10**20), "MOVE_LIMIT_NOT_OFFERED", "seconds a move"),
        (("dice", 7, 5), "BANK_NOT_OFFERED", "10, 15, 30 or 60"),
        (("dice", 7, 10, 30), "MOVE_LIMIT_NOT_OFFERED", "Dice Hex has the server's move limit"),
    ],
)
def test_a_choice_past_the_limits_is_refused_with_the_limits(asked, reason, words):
    with refused(reason, words):
        chosen(*asked)


def test_zen_refuses_a_chosen_board_or_move_limit_and_says_where_it_plays():
    with refused("BOARD_NOT_OFFERED", "Zen plays T-3 Hex on 4 × 4, 6 × 6 or 8 × 8, not 11 × 11. Challenge"):
        chosen("t3", 11, None, zen=True)
    with refused("MOVE_LIMIT_NOT_OFFERED", "against Zen"):
        chosen("t3", 6, 10, 30, zen=True)


def test_rule_25_the_pools_and_rated_boards_are_the_published_ones_unless_the_operator_adds_to_them(
    catalogue_with,
):
    boards = (T3, 6), (T3, 8), (DICE, 7)
    published = [Setup(*board, minutes * MINUTE) for board in boards for minutes in (10, 15, 30, 60)]
    assert (catalogue_with().pools, catalogue_with().rated_sizes) == (published, [6, 8])
    with refused("BOARD_NOT_OFFERED", "6 × 6 or 8 × 8, not 11 × 11. Challenge"):
        PUBLISHED.pool(asked_setup("t3", 11, None))

    catalogue = catalogue_with(pools="11/30/120, 11/15,6/3", rated_boards="11, 7,6")
    assert set(catalogue.pools) > set(published)
    assert catalogue.rated_sizes == [6, 7, 8, 11]
    assert catalogue.pool(asked_setup("t3", 11, None)) == (T3, 11, 30 * MINUTE, 120_000)
    assert catalogue.pool(asked_setup("t3", None, None)) == (T3, 6, 10 * MINUTE, None)
    assert all(catalogue.pool(pool.message()) == pool for pool in catalogue.pools)
    assert [catalogue.is_rated(chosen(variant, 7, 10)) for variant in ("t3", "dice")] == [True, False]
    with refused("BANK_NOT_OFFERED", "15 or 30 minutes each"):
        catalogue.pool(asked_setup("t3", 11, 10))
    with refused("MOVE_LIMIT_NOT_OFFERED", "its own move limit"):
        catalogue.pool(asked_setup("t3", 11, 15, 120))


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("pools", "11", "must be SIZE/MINUTES"),
        ("pools", "11x11/10", "must be SIZE/MINUTES"),
        ("pools", "20/10", "not 20 × 20"),
        ("pools", "0/10", "0 × 0"),
        ("pools", "11/0", "A bank is from"),
        ("pools", "11/10/0", "A move limit is from"),
        ("pools", "11/10,11/10/30", "11 × 11 already has a pool with that bank"),
        ("pools", "6/10/30", "6 × 6 already has a pool with that bank"),
        ("rated_boards", "4", "not 4 × 4"),
        ("rated_boards", "eleven", "a board's width"),
    ],
)
def test_a_wrong_pool_or_rated_board_stops_the_start_and_is_named(catalogue_with, setting, value, words):
    with pytest.raises(StartError, match=f"T3HEX_EXTRA_{setting.upper()} is wrong: .*{words}"):
        catalogue_with(**{setting: value})


@pytest.mark.parametrize(
    ("setup", "rated", "name"),
    [
        (Setup(T3, 6, 600_000), True, "t3/6/600000"),
        (Setup(DICE, 7, 600_000), False, "dice/7/600000"),
        (Setup(T3, 11, 600_000, 5000), False, "t3/11/600000/5000"),
        (Setup(T3, 11, 600_000), True, "t3/11/600000/rated"),
    ],
)
def test_a_pools_name_holds_all_its_terms(setup, rated, name):
    assert (pool_of(setup, rated=rated), setup_of(name), is_rated(name)) == (name, setup, rated)
