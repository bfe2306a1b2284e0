import pytest

from t3hex.records import Record
from t3hex.refusals import Refusal
from t3hex.rules import DICE, T3, Side

BLACK, WHITE = Side


@pytest.mark.parametrize("first", Side)
def test_the_sides_alternate_from_the_one_that_the_set_up_names(first):
    position = T3.set_up(4, (["B1", "c4"], ["a3"]), first).play("a1", "d4")
    assert position.movers == (first, first.other)
    assert position.to_move is first
    assert position.initial.stones == (("b1", "c4"), ("a3",))


def test_nobody_may_swap_in_a_set_up_position():
    position = T3.set_up(4, ([], []), BLACK).play("a1")
    assert "swap" not in position.legal_moves
    with pytest.raises(Refusal, match="no swap in a position that was set up"):
        position.play("swap")


def test_set_up_stones_count_towards_a_chain():
    assert T3.set_up(3, (["a1", "a2"], []), BLACK).play("a3").chain == ("a1", "a2", "a3")
    won = T3.set_up(2, ([], ["a1", "b1"]), BLACK)
    assert (won.winner, won.to_move) == (WHITE, None)


def test_a_record_steps_from_its_set_up_position():
    start = T3.set_up(4, (["b1"], []), WHITE)
    assert Record(start.play("a1", "c2")).positions() == [start, start.play("a1"), start.play("a1", "c2")]


@pytest.mark.parametrize(
    ("variant", "stones", "cause"),
    [
        (T3, (["a1"], ["a1"]), "Both sides have a stone on a1"),
        (T3, (["h1"], []), "h1 is off the board"),
        (T3, (["swap"], []), "swap is not a cell"),
        (DICE, (["a1"], []), "Dice Hex starts only from an empty board"),
    ],
)
def test_an_impossible_set_up_is_refused(variant, stones, cause):
    with pytest.raises(Refusal, match=cause):
        variant.set_up(7, stones, BLACK)
