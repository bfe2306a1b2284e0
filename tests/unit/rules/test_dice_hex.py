import random
from collections import Counter
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from t3hex import DICE, Side
from t3hex.log.commands import ClaimTimeout, Resign
from t3hex.log.events import EndReason, Moved, Outcome, Rolled
from t3hex.log.views import game_view
from t3hex.rules import dice
from t3hex.setups import Setup, asked_setup
from tests.support.calls import refused
from tests.support.games import MINUTE, SECRET, LocalGame

RED, BLUE = Side
RED_FIRST, BLUE_FIRST, TIE = ((6, 5), (1, 2)), ((1, 2), (6, 5)), ((3, 4), (6, 1))


def turns(red, blue):
    """The position after Red and Blue have played these cells, Red leading each turn."""
    moves = [cell for pair in zip(red.split(), blue.split(), strict=True) for cell in pair]
    return DICE.start().replay(moves, [(RED_FIRST,)] * (len(moves) // 2))


def table_where(condition):
    return next(game for n in range(1000) if condition(game := LocalGame(DICE, secret=n.to_bytes(32))))


def test_rule_19_red_joins_top_and_bottom_on_7x7_and_there_is_no_swap():
    position = DICE.start().roll((RED_FIRST,)).play("a1")
    assert (position.size, DICE.side_names[Side.TOP_BOTTOM]) == (7, "red")
    with refused("SWAP_NOT_ALLOWED"):
        position.play("swap")


def test_rule_20_the_higher_sum_moves_first_and_then_the_other_player():
    position = DICE.start().roll((TIE, BLUE_FIRST))
    assert (position.to_move, position.play("a1").to_move) == (BLUE, RED)
    assert position.play("a1", "a2").roll_due


def test_rule_20_nobody_moves_until_a_roll_has_decided():
    with refused("NOT_YOUR_TURN"):
        DICE.start().play("a1")
    with refused("BAD_MOVE"):
        DICE.start().roll((TIE,))


def test_rule_20_every_throw_is_in_the_log_with_the_event_that_made_it_due():
    game = table_where(lambda game: len(game.state.position.rolls[0]) > 1)
    assert [dice.leader(throw) for throw in game.state.position.rolls[0]][:-1] == [None]
    assert len(game.log.steps[0].entries) == 2
    assert [type(event) for move in ("a1", "a2") for event in game.move(move)] == [Moved, Moved, Rolled]


def test_rule_21_the_centre_may_be_taken_only_to_win_and_joins_nothing_while_empty():
    position = turns("d1 d2 d3 d5 d6", "a1 a2 a3 a4 a5").roll((RED_FIRST,))
    assert "d4" not in position.legal_moves
    with refused("CENTRE_NOT_WINNING"):
        position.play("d4")
    position = position.play("d7", "a6").roll((BLUE_FIRST,))
    assert position.winner is None
    assert "d4" not in position.legal_moves
    assert position.play("a7", "d4").winner is RED


def test_rule_22_a_chain_ends_the_game_before_the_other_player_has_moved():
    won = turns("a1 a2 a3 a4 a5 a6", "g1 g2 g3 g4 g5 g6").roll((RED_FIRST,)).play("a7")
    assert (won.winner, won.to_move, won.roll_due) == (RED, None, False)


@pytest.mark.parametrize(("throw", "winner"), [(RED_FIRST, RED), (BLUE_FIRST, BLUE)])
def test_rule_23_when_only_the_centre_is_left_the_roll_decides_the_game(throw, winner):
    red = "d1 d2 d3 d5 d6 d7 a1 b1 c1 a2 b2 c2 e1 f1 g1 e2 f2 g2 a7 b7 c7 e7 f7 g7"
    blue = "a4 b4 c4 e4 f4 g4 a3 b3 c3 e3 f3 g3 a5 b5 c5 e5 f5 g5 a6 b6 c6 e6 f6 g6"
    position = turns(red, blue).roll((throw,))
    assert position.legal_moves == ("d4",)
    assert position.play("d4").winner is winner


def test_rule_24_it_has_the_banks_of_6x6_and_no_rating():
    assert DICE.offer()._replace(size=6, rated=True) == LocalGame().terms.variant.offer(6)
    assert not Setup.offered(asked_setup("dice", None, 15), against_zen=False).can_be_rated


def test_rule_24_a_player_who_moves_twice_running_has_a_fresh_60_seconds_for_each():
    game = table_where(lambda game: game.play("a1", "a2").state.to_move is game.state.position.movers[-1])
    assert game.state.deadline(game.state.to_move) == game.now + MINUTE
    assert isinstance(game.move("a3", after=MINUTE)[0], Moved)


@pytest.mark.parametrize("leader", Side)
def test_rule_24_rule_12_applies_to_each_players_own_first_move_whoever_leads(leader):
    def game():
        return table_where(lambda game: game.state.to_move is leader).play("a1")

    assert game().do(ClaimTimeout(), after=MINUTE + 1)[0].outcome == Outcome(
        None, EndReason.TIME, leader.other
    )
    assert game().do(Resign(leader))[0].outcome.winner is leader.other


@given(st.integers())
def test_no_game_is_drawn_or_stuck_nobody_moves_thrice_running_and_the_centre_comes_last(seed):
    rng = random.Random(seed)
    position = LocalGame(DICE, secret=rng.randbytes(32)).play_out(rng).state.position
    assert position.winner is position.movers[-1]
    assert max(len(list(run)) for _, run in groupby(position.movers)) <= 2
    assert "d4" not in position.moves[:-1]


def test_the_dice_are_uniform_and_each_side_leads_half_of_the_turns():
    rng = random.Random(4)
    rolls = [dice.roll(rng.randbytes(32), ["a1", "b2"]) for _ in range(60_000)]
    for side in Side:
        counts = Counter(roll[0][side] for roll in rolls)
        expected = len(rolls) / 36
        assert len(counts) == 36
        # The 99.9th percentile of chi-squared with 35 degrees of freedom.
        assert sum((count - expected) ** 2 / expected for count in counts.values()) < 66.6
    assert abs(sum(dice.leader(roll[-1]) is RED for roll in rolls) - 30_000) < 403


def test_no_face_is_favoured_by_the_bytes_that_six_does_not_divide(monkeypatch):
    monkeypatch.setattr(dice.hmac, "digest", lambda *_: bytes([252, 253, 254, 255, 251, 250, 6, 1]))
    assert dice.roll(SECRET, []) == (((6, 5), (1, 2)),)


def test_a_roll_depends_on_the_secret_and_on_the_moves_so_far():
    moves = [[cell, "g7"] for cell in ("a1", "a2", "a3", "a4")]
    assert len({dice.roll(SECRET, played) for played in moves}) == 4
    assert len({dice.roll(n.to_bytes(32), moves[0]) for n in range(4)}) == 4


def test_the_secret_is_in_no_entry_or_view_until_the_last_event():
    log = LocalGame(DICE).play_out(random.Random(1)).log
    assert [SECRET in entry.event for entry in log.entries] == [False] * (log.last_number - 1) + [True]
    assert not any(SECRET in game_view(step).SerializeToString() for step in log.steps)
