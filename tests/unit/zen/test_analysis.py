"""What an analysis calls proven is true, and what it cannot prove it only estimates."""

from random import Random

import pytest

from t3hex import DICE, SWAP, T3
from t3hex.analysis.outlooks import LOST, WON
from t3hex_zen import prover
from t3hex_zen.studies.analysis import Analyst
from tests.unit.zen.games import OPEN, Clock, random_game
from tests.unit.zen.plain_solver import score, score_of, winning_moves


@pytest.mark.parametrize("yeses", [0, 1000])
def test_every_proven_value_on_4x4_is_the_plain_solvers_swap_included(yeses):
    analyst, proven = Analyst(0), 0
    for position in (each for seed in range(40) for each in random_game(T3.start(4), Random(seed))):
        outlook, moves = analyst.analyse(position, Clock(yeses))
        assert outlook.proven or not yeses, position
        assert not outlook.proven or (outlook == WON) == (score(position) > 0), position
        for move, value in moves.items():
            assert not value.proven or (value == WON) == (score_of(position, move) > 0), (position, move)
            proven += value.proven
    assert proven > 1000


def test_every_value_called_proven_in_a_position_still_open_holds_when_that_move_is_searched_to_the_end():
    intrusions_keep_the_win = T3.start(6).play("a4", "b5")
    openings = (each for seed in range(150) for each in random_game(T3.start(6), Random(seed))[2:10])
    checked = 0
    for position in (intrusions_keep_the_win, *openings):
        (outlook, moves), judge = Analyst(0).analyse(position, Clock(0)), prover.Prover()
        for move in (move for move in moves if moves[move].proven and not outlook.proven):
            sequel = judge.line(position.play(move))
            sequel.think(lambda: True)
            assert sequel.is_lost == (moves[move] == WON), (position, move)
            checked += 1
    assert checked > 500


def test_the_first_move_listed_in_a_lost_position_leaves_fewer_winning_answers_than_a_random_move():
    left = left_at_random = 0
    for position in (each for seed in range(40) for each in random_game(T3.start(4), Random(seed))[2:]):
        if score(position) < 0:
            answers = {move: len(winning_moves(position.play(move))) for move in position.legal_moves}
            left += answers[next(iter(Analyst(0).analyse(position, Clock(100)).moves))]
            left_at_random += sum(answers.values()) / len(answers)
    assert 0 < left < 0.8 * left_at_random


def test_an_open_position_has_only_estimates_with_the_best_first():
    outlook, moves = Analyst(0).analyse(OPEN, Clock(30))
    chances = [value.chance for value in moves.values()]
    assert not outlook.proven
    assert outlook.chance == chances[0]
    assert chances == sorted(chances, reverse=True)


@pytest.mark.parametrize(("opening", "swaps"), [("d4", True), ("h2", True), ("a1", False), ("a4", False)])
def test_the_swap_comes_first_just_after_a_winning_opening(opening, swaps):
    moves = Analyst(0).analyse(T3.start(8).play(opening), Clock(10)).moves
    assert (next(iter(moves)) == SWAP) == swaps


@pytest.mark.parametrize("start", [T3.start(8), DICE.start()], ids=repr)
def test_a_move_that_is_asked_for_gets_a_value_however_poor(start):
    for position in random_game(start, Random(2))[::5]:
        move = position.legal_moves[0]
        assert move in Analyst(0).analyse(position, Clock(1), including=move).moves


def test_an_analyst_whose_memory_fills_stops_and_can_be_used_again(monkeypatch):
    monkeypatch.setattr(prover, "MOST_NODES", 1 << 13)
    analyst, clock = Analyst(0), Clock(2000)
    assert not analyst.analyse(OPEN, clock).outlook.proven
    assert clock.asked < clock.yeses
    assert analyst.analyse(T3.start(6).play("c3", "a1", "c4"), Clock(2000)).outlook == LOST
