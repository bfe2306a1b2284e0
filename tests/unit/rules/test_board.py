import json
import random
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from t3hex import T3, IllegalMove, Side, UnreadableMove
from t3hex.rules import Board
from tests.support.calls import refused
from tests.support.games import FIRST, SECOND, SOLDIERS_WIN, VECTORS, needs_vectors


def test_rule_1_a_cell_is_a_column_letter_and_a_row_number_from_the_top_left():
    assert Board.of(3).cells == ("a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3")


@pytest.mark.parametrize(("typed", "move"), [("C3", "c3"), ("  c3\t", "c3"), (" SWAP ", "swap")])
def test_rule_1_input_may_be_in_either_case_with_spaces_around_it(typed, move):
    assert Board.of(6).read_move(typed) == move


@pytest.mark.parametrize("typed", ["", "g1", "a7", "a0", "3c", "c 3", "c03", "c3c4", "pass", "c\u0663", "\0"])
def test_text_that_names_no_cell_is_unreadable(typed):
    with pytest.raises(UnreadableMove):
        T3.start(6).play(typed)


def test_rule_2_a_cell_has_six_neighbours_along_one_diagonal_only():
    board = Board.of(6)
    assert set(board.neighbours("c3")) == {"b3", "d3", "c2", "c4", "d2", "b4"}
    assert set(board.neighbours("a1")) == {"b1", "a2"}
    assert set(board.neighbours("f1")) == {"e1", "e2", "f2"}
    assert "a2" in board.neighbours("b1")


def test_rule_3_a_corner_lies_on_both_of_its_edges():
    board = Board.of(4)
    diagonal = sum(board.bits[cell] for cell in ("d1", "c2", "b3", "a4"))
    assert board.joins(diagonal, FIRST)
    assert board.joins(diagonal, SECOND)


def test_rule_4_a_piece_goes_on_an_empty_cell_and_stays():
    position = T3.start(4).play("b2", "c2")
    for cell in ("b2", "c2"):
        with pytest.raises(IllegalMove, match="already taken"):
            position.play(cell)
    assert position.play("a1", "a2").owner("b2") is FIRST


@given(st.integers(2, 19), st.integers())
def test_rule_4_no_game_is_drawn_as_a_full_board_has_exactly_one_winner(size, seed):
    board, pieces = Board.of(size), random.Random(seed).getrandbits(size * size)
    assert board.joins(pieces, FIRST) != board.joins(board.everywhere ^ pieces, SECOND)


def test_rule_5_the_game_ends_on_the_move_that_completes_a_chain():
    position = T3.start(6).play(*SOLDIERS_WIN[:-1])
    assert position.winner is None
    won = position.play(SOLDIERS_WIN[-1])
    assert (won.winner, won.to_move, won.legal_moves) == (FIRST, None, ())
    with refused("GAME_OVER"):
        won.play("c3")


def plain_shortest_chain_length(size, cells, side):
    across = (lambda cell: cell[1]) if side is FIRST else (lambda cell: cell[0])
    queue = deque((cell, 1) for cell in cells if across(cell) == 0)
    seen = {cell for cell, _ in queue}
    while queue:
        (column, row), length = queue.popleft()
        if across((column, row)) == size - 1:
            return length
        for step in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)):
            if (near := (column + step[0], row + step[1])) in cells - seen:
                seen.add(near)
                queue.append((near, length + 1))
    return 0


@given(st.integers(2, 8), st.integers(0, 2**64), st.integers(0, 2**64), st.sampled_from(Side))
def test_rule_5_the_result_carries_a_shortest_chain(size, some, more, side):
    board = Board.of(size)
    pieces = (some | more) & board.everywhere
    chain = board.shortest_chain(pieces, side)
    cells = {(index % size, index // size) for index in range(size * size) if pieces >> index & 1}
    assert len(chain) == plain_shortest_chain_length(size, cells, side)
    assert board.joins(sum(board.bits[cell] for cell in chain) & pieces, side) == bool(chain)


def test_of_equal_chains_the_first_in_reading_order_is_chosen():
    board = Board.of(3)
    assert board.shortest_chain(board.everywhere, FIRST) == ("a1", "a2", "a3")
    assert board.shortest_chain(board.everywhere, SECOND) == ("a1", "b1", "c1")


@needs_vectors
def test_the_referee_agrees_with_600_games_on_the_winner_and_the_winning_move():
    games = [json.loads(line) for line in (VECTORS / "games.jsonl").read_text().splitlines()]
    assert len(games) == 600
    for game in games:
        before = T3.start(game["size"]).play(*game["moves"][:-1])
        assert before.winner is None
        assert T3.side_names[before.play(game["moves"][-1]).winner] == game["winner"]
