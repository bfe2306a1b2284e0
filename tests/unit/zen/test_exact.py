"""Master on 4 × 4, judged by a plain solver."""

from random import Random

from t3hex import SWAP, T3, Position, Side, Zen
from t3hex_zen import choose_move
from t3hex_zen.tactics import blocks
from tests.unit.zen.games import random_game
from tests.unit.zen.plain_solver import score, score_of, winning_moves

START = T3.start(4)


def master(position: Position, seed: int = 0) -> str:
    return choose_move(position, Zen.MASTER, seed=seed, keep_thinking=lambda: False)


def test_rule_10_master_keeps_every_forced_win_on_4x4_as_either_side_swap_included():
    """Every line that an opponent can play, after every opening. Each move must start a quickest win."""
    wins_kept = dict.fromkeys(Side, 0)
    seen = set()

    def explore(position: Position, side: Side) -> None:
        key = (position.pieces, len(position.moves), side)
        if position.winner is not None or key in seen:
            return
        seen.add(key)
        if position.to_move is side and position.moves:
            moves = [master(position, seed=len(seen))]
            if (best := score(position)) > 0:
                assert score_of(position, moves[0]) == best, (position, moves)
                wins_kept[side] += 1
        else:
            moves = position.legal_moves
        for move in moves:
            explore(position.after(position.to_move, move), side)

    for side in Side:
        explore(START, side)
    assert min(wins_kept.values()) > 10_000


def test_master_swaps_exactly_the_openings_on_the_short_diagonal():
    assert {cell for cell in START.legal_moves if master(START.play(cell)) == SWAP} == {
        "a4",
        "b3",
        "c2",
        "d1",
    }


def test_master_opens_in_several_ways_that_each_have_one_answer_and_it_is_not_the_swap():
    openings = {master(START, seed) for seed in range(30)}
    assert len(openings) > 2
    for opening in openings:
        (answer,) = winning_moves(START.play(opening))
        assert answer != SWAP


def test_a_lost_master_leaves_the_fewest_winning_answers_and_then_holds_out_longest():
    positions = [position for seed in range(40) for position in random_game(START, Random(seed))[2:]]
    lost = [position for position in positions if score(position) < 0 and not blocks(position)]
    assert len(lost) > 30
    for position in lost:
        ease = {
            move: (len(winning_moves(position.play(move))), -score_of(position, move))
            for move in position.legal_moves
        }
        assert ease[master(position)] == min(ease.values()), position
