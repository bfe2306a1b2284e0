import doctest

import pytest

from t3hex import T3
from t3hex.catalogue import PUBLISHED
from t3hex.log.events import Moved
from t3hex.rules import position as position_module
from t3hex.setups import Setup, asked_setup
from tests.support.calls import refused
from tests.support.games import FIRST, MINUTE, SECOND, SOLDIERS_WIN, T3RMINATORS_WIN, LocalGame


def test_rule_6_the_soldiers_move_first_and_join_top_and_bottom():
    assert T3.side_names[T3.start().to_move] == "soldiers"
    assert T3.start(6).play(*SOLDIERS_WIN).chain == ("a1", "a2", "a3", "a4", "a5", "a6")


def test_rule_6_the_t3rminators_join_left_and_right():
    won = T3.start(6).play(*T3RMINATORS_WIN)
    assert (T3.side_names[won.winner], won.chain) == ("t3rminators", ("a3", "b3", "c3", "d3", "e3", "f3"))


def test_rule_7_the_swap_mirrors_the_piece_and_the_soldiers_move_next():
    position = T3.start(6).play("c2", "swap")
    assert (position.owner("c2"), position.owner("b3"), position.to_move) == (None, SECOND, FIRST)
    assert position.play("c2").owner("c2") is FIRST


def test_rule_7_a_piece_on_the_diagonal_stays_and_changes_side():
    assert T3.start(6).play("c3", "swap").owner("c3") is SECOND


@pytest.mark.parametrize("moves", [[], ["a1", "swap"], ["a1", "b1"], ["a1", "b1", "c1"]])
def test_rule_7_only_the_t3rminators_first_move_may_be_a_swap(moves):
    position = T3.start(6).play(*moves)
    assert "swap" not in position.legal_moves
    with refused("SWAP_NOT_ALLOWED"):
        position.play("swap")


def test_rule_7_the_log_records_the_swap_as_a_move():
    game = LocalGame().play("c2")
    assert game.move("Swap") == (Moved(game.now, SECOND, "swap"),)


def bank_for(size, minutes, *, zen):
    asked = asked_setup("t3", size, minutes)
    return (Setup.offered(asked, against_zen=True) if zen else PUBLISHED.pool(asked)).bank


@pytest.mark.parametrize("size", [6, 8])
@pytest.mark.parametrize("minutes", [10, 15, 30, 60])
@pytest.mark.parametrize("zen", [False, True])
def test_rule_8_the_larger_boards_offer_four_banks(size, minutes, zen):
    assert bank_for(size, minutes, zen=zen) == minutes * MINUTE


def test_rule_8_against_zen_the_bank_may_be_left_out():
    assert [bank_for(size, None, zen=True) for size in (4, 6, 8)] == [None, None, 10 * MINUTE]


@pytest.mark.parametrize(
    ("size", "minutes", "zen", "reason"),
    [
        (4, None, False, "BOARD_NOT_OFFERED"),
        (4, 10, True, "BANK_NOT_OFFERED"),
        (5, 10, True, "BOARD_NOT_OFFERED"),
        (7, 10, False, "BOARD_NOT_OFFERED"),
        (0, 10, False, "BOARD_NOT_OFFERED"),
        (10**12, 10, False, "BOARD_NOT_OFFERED"),
        (6, 20, False, "BANK_NOT_OFFERED"),
        (8, 0, True, "BANK_NOT_OFFERED"),
        (8, -10, True, "BANK_NOT_OFFERED"),
        (8, 10**20, True, "BANK_NOT_OFFERED"),
    ],
)
def test_rule_8_the_pools_and_zen_offer_nothing_else(size, minutes, zen, reason):
    with refused(reason):
        bank_for(size, minutes, zen=zen)


def test_a_position_prints_itself_as_its_docstring_shows():
    assert doctest.testmod(position_module) == (0, 2)
