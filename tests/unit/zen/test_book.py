"""The shipped book, and the commands that prove, merge and check one."""

from importlib.resources import files
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from t3hex import SWAP, T3, Side, Zen
from t3hex.analysis.outlooks import LOST, WON
from t3hex_zen import choose_move
from t3hex_zen.book import ENTRY, Book, rotated, shipped_book
from t3hex_zen.openings import close_openings, hardest_openings, winning_openings
from t3hex_zen.prover import Prover
from t3hex_zen.studies.analysis import Analyst
from t3hex_zen.weights import trained_weights
from tests.unit.zen.games import Clock, finish, random_mover, zen
from training.checking import positions_to_prove
from training.commands import main

START = T3.start(8)
A_SECOND = 1000
"""The calls of `keep_thinking` in about a second."""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_sample_of_the_book_follows_from_the_entries_before():
    book = shipped_book()
    last_of_each_opening = {opening: index for index, opening in enumerate(book.entries["opening"])}
    sample = [*Random(0).sample(range(len(book.entries)), 100), *list(last_of_each_opening.values())[::4]]
    assert None not in positions_to_prove(book, sample, trained_weights())
    assert len((files("t3hex_zen") / "book.bin").read_bytes()) < 20_000_000


@pytest.mark.parametrize("opening", START.legal_moves)
def test_every_opening_is_proven_at_once_with_its_published_value(opening):
    outlook, moves = Analyst(0).analyse(START.play(opening), lambda: False)
    best = next(iter(moves))
    assert (outlook, moves[best]) == (WON, WON)
    assert (best == SWAP) == (opening in winning_openings(START.board))
    assert Analyst(0).analyse(START.play(opening, best), lambda: False).outlook == LOST


@pytest.mark.parametrize("opening", ["a2", "a4", "h4", "g7"])
def test_with_the_swap_master_holds_a_proof_at_every_move(opening):
    def master(position, random):
        if len(position.moves) > 1:
            line = Prover().line_by_book(position, shipped_book(), [position.to_move])
            line.think(Clock(A_SECOND))
            assert line.is_won, position.moves
        return zen(Zen.MASTER, A_SECOND)(position, random)

    for soldiers in (zen(Zen.MASTER, 5), random_mover):
        players = {Side.TOP_BOTTOM: soldiers, Side.LEFT_RIGHT: master}
        assert finish(START.play(opening), players, Random(0)).winner is Side.LEFT_RIGHT


def test_master_opens_where_the_reply_takes_the_longest_proof():
    played = {choose_move(START, Zen.MASTER, seed=seed, keep_thinking=Clock(0)) for seed in range(100)}
    assert played == set(hardest_openings(START.board)) < set(close_openings(START.board))
    assert "h4" in played and "g2" not in played


def test_turning_a_set_of_cells_takes_each_to_the_opposite_one():
    assert rotated(np.int64(1) << np.arange(64)).tolist() == (np.int64(1) << np.arange(64)[::-1]).tolist()


def test_books_are_proved_resumed_merged_and_checked(tmp_path):
    one, other, both = (tmp_path / name for name in ("one", "other", "both"))
    assert run("prove", one, "e4").output.startswith("e4 wins")
    whole = one.read_bytes()
    one.write_bytes(whole[: -2 * ENTRY.itemsize - 5])  # As a kill in mid-write would leave it.
    run("prove", one, "E4")
    assert one.read_bytes().startswith(whole[: -3 * ENTRY.itemsize])
    assert len(one.read_bytes()) < 2 * len(whole)
    assert "e4 wins: 1 positions" in run("prove", one, "e4").output

    assert run("prove", other, "d1").output.startswith("d1 loses")
    run("merge", both, one, other, one)
    assert len(both.read_bytes()) <= len(one.read_bytes() + other.read_bytes())
    assert run("prove", both, "e4", "d1").output.count(": 1 positions") == 2
    assert run("check", both).exit_code == 0


def test_the_check_names_an_entry_that_is_false(tmp_path):
    entries = Book.of(shipped_book().entries[:3].tobytes()).entries.copy()
    entries[1]["zone"] = entries[1]["stones"] | np.int64(1) << np.int64(entries[1]["key"])
    (path := tmp_path / "book").write_bytes(entries.tobytes())
    result = run("check", path)
    assert (result.exit_code, result.output.splitlines()[0]) == (1, "Entry 1 is not proven.")
