"""Master on the boards that it searches: it keeps a win, finishes it briskly, and is stubborn in a loss."""

import json
from random import Random

import pytest

from t3hex import SWAP, T3, Side, Zen
from t3hex.rules import Board
from t3hex_zen import choose_move
from t3hex_zen.master import master_move
from t3hex_zen.openings import winning_openings
from t3hex_zen.prover import Prover
from t3hex_zen.tactics import blocks, wins_in_one
from tests.support.games import VECTORS, needs_vectors
from tests.unit.zen.games import Clock, finish, random_game, random_mover, zen
from tests.unit.zen.plain_solver import score, score_of, winning_moves


def is_won(position) -> bool:
    line = Prover().line(position)
    line.think(lambda: True)
    assert line.is_proven
    return line.is_won


@pytest.mark.parametrize("size", range(2, 7))
def test_the_openings_that_zen_swaps_are_those_that_it_can_prove_to_win(size):
    start = T3.start(size)
    assert {cell for cell in start.legal_moves if not is_won(start.play(cell))} == winning_openings(
        start.board
    )


@needs_vectors
def test_the_openings_that_zen_swaps_are_the_published_ones():
    for size, cells in json.loads((VECTORS / "winning-openings.json").read_text()).items():
        assert winning_openings(Board.of(int(size))) == set(cells)


@needs_vectors
@pytest.mark.parametrize(("size", "yeses"), [(6, 0), (8, 500)])
def test_master_keeps_the_win_in_positions_that_another_program_solved(size, yeses):
    for line in (VECTORS / f"solved-{size}x{size}.jsonl").read_text().splitlines():
        case = json.loads(line)
        position = T3.start(size).play(*case["moves"])
        assert zen(Zen.MASTER, yeses)(position, Random(0)) in case["winning_moves"], position


@pytest.mark.parametrize("opening", ["a1", "b1", "a2", "e1", "a3", "f1"])
def test_master_with_no_time_wins_on_6x6_as_the_t3rminators_against_itself(opening):
    players = {Side.TOP_BOTTOM: zen(Zen.MASTER, 100), Side.LEFT_RIGHT: zen(Zen.MASTER)}
    end = finish(T3.start(6).play(opening), players, Random(0))
    assert end.winner is Side.LEFT_RIGHT
    assert (SWAP in end.moves) == (opening in ("a3", "f1"))


def searched_4x4_positions():
    games = (random_game(T3.start(4), Random(seed)) for seed in range(60))
    return [each for game in games for each in game[2:] if not wins_in_one(each) and not blocks(each)]


def test_the_search_keeps_every_win_on_4x4_and_mostly_takes_a_quickest_one():
    won = [position for position in searched_4x4_positions() if score(position) > 0]
    values = [score_of(each, master_move(each, Random(0), Clock(100), Prover())) for each in won]
    assert min(values) > 0
    assert sum(value < score(each) for value, each in zip(values, won, strict=True)) < len(won) / 8


def test_a_lost_search_leaves_fewer_winning_answers_than_a_random_move():
    left = left_at_random = 0
    for position in searched_4x4_positions():
        if score(position) < 0:
            answers = {move: len(winning_moves(position.play(move))) for move in position.legal_moves}
            left += answers[master_move(position, Random(0), Clock(1000), Prover())]
            left_at_random += sum(answers.values()) / len(answers)
    assert 0 < left < 0.7 * left_at_random


@pytest.mark.parametrize("size", [6, 8])
def test_master_beats_a_random_mover_with_hardly_a_spare_move(size):
    players = {Side.TOP_BOTTOM: zen(Zen.MASTER, 30), Side.LEFT_RIGHT: random_mover}
    ends = [finish(T3.start(size).play("d3", "a1"), players, Random(seed)) for seed in range(4)]
    assert all(end.winner is Side.TOP_BOTTOM for end in ends)
    assert sum(end.pieces[0].bit_count() for end in ends) / len(ends) <= size + 1.5


def test_with_the_swap_off_master_opens_with_a_winning_move_and_never_swaps():
    def move(position):
        return choose_move(position, Zen.MASTER, seed=0, keep_thinking=Clock(20), swap=False)

    for start in map(T3.start, range(2, 9)):
        assert move(start) in winning_openings(start.board)
        assert move(start.play(move(start))) != SWAP
