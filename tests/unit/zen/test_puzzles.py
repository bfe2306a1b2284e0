"""The shipped puzzles, proved again by solvers that share nothing with the prover, and the miner."""

from itertools import islice
from random import Random

from t3hex import Zen
from t3hex.analysis.puzzles import read_puzzle, write_puzzle
from t3hex_zen import choose_move
from t3hex_zen.encoding import grid_of, mover_first, word
from t3hex_zen.framing import framed
from t3hex_zen.kernels.solver import NO_LIMIT, new_stack, winning_cells
from t3hex_zen.studies.mining import mine_puzzles
from tests.support.puzzles import shipped
from tests.unit.zen import brute_force


def with_moves(counts, sample):
    return Random(0).sample([each for each in shipped() if len(each.position.legal_moves) in counts], sample)


def wins_by_brute_force(position, move):
    own, other = framed(position._replace(pieces=position.play(move).pieces))
    return brute_force.wins(own, ~(own | other), to_move=False)


def wins_by_plain_search(position, move):
    bit = word(position.board.bits[move])
    return bool(winning_cells(grid_of(position.board), *mover_first(position), bit, NO_LIMIT, new_stack()))


def require_right(puzzle, wins):
    position = puzzle.position
    assert {move for move in position.legal_moves if wins(position, move)} == set(puzzle.answers), str(
        position
    )
    for move, reply in puzzle.refutations.items():
        assert wins(position.play(move), reply), (str(position), move)


def test_at_least_500_different_puzzles_rise_in_difficulty_and_leave_no_move_unanswered():
    assert len({(each.position.size, each.position.pieces) for each in shipped()}) == len(shipped()) >= 500
    assert [each.difficulty for each in shipped()] == sorted(each.difficulty for each in shipped())
    for position, answers, refutations, _ in shipped():
        assert sorted([*answers, *refutations]) == sorted(position.legal_moves)
        assert 1 <= len(answers) <= 2
        assert all(position.play(move).winner is None for move in answers)
        assert all(reply in position.play(move).legal_moves for move, reply in refutations.items())


def test_brute_force_agrees_with_every_answer_and_refutation_of_a_sample_of_small_puzzles():
    for puzzle in with_moves(range(13), 30):
        require_right(puzzle, wins_by_brute_force)


def test_a_plain_search_agrees_with_every_answer_and_refutation_of_a_sample_of_larger_puzzles():
    for puzzle in with_moves(range(13, 17), 60):
        require_right(puzzle, wins_by_plain_search)


def test_a_weak_player_solves_the_first_puzzles_far_more_often_than_the_last():
    def solved(puzzles):
        return sum(
            choose_move(each.position, Zen.CALM, seed=seed, keep_thinking=lambda: False) in each.answers
            for each in puzzles
            for seed in range(3)
        )

    assert solved(shipped()[:120]) > 1.5 * solved(shipped()[-120:])


def test_a_seed_fixes_the_puzzles_and_a_puzzle_survives_its_file():
    first, again, other = ([*islice(mine_puzzles(seed), 3)] for seed in (5, 5, 6))
    assert first == again != other
    assert [read_puzzle(write_puzzle(each)) for each in first] == first
    require_right(first[0], wins_by_brute_force)
