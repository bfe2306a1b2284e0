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


def test_master_opens_where_the_proof_is_longest_and_a_swap_is_right_half_of_the_time():
    played = {choose_move(START, Zen.MASTER, seed=seed, keep_thinking=Clock(0)) for seed in range(100)}
    assert played == set(hardest_openings(START.board)) < set(close_openings(START.board))
    assert {"h4", "h3"} <= played and "g2" not in played
    assert 2 * len(played & winning_openings(START.board)) == len(played)


@pytest.mark.parametrize("moves", [(), ("h4", SWAP), ("a4", "d5")])
def test_where_the_book_proves_a_loss_the_natural_moves_come_first(moves):
    outlook, best = Analyst(0).analyse(START.play(*moves), Clock(100))
    assert outlook == LOST
    assert not {"a1", "b1", "c1", "d1"} & set(list(best)[:5])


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
    result = run("check", both)
    assert result.exit_code == 0
    assert "h4" in (missing := result.output.splitlines()[1]) and "e4" not in missing


def test_a_merge_keeps_what_its_target_had(tmp_path):
    (big := tmp_path / "big").write_bytes(bytes(Book(shipped_book().entries[:9])))
    (small := tmp_path / "small").write_bytes(bytes(Book(shipped_book().entries[8:10])))
    run("merge", big, small)
    assert big.read_bytes() == bytes(Book(shipped_book().entries[:10]))


@pytest.mark.parametrize("command", ["prove NOTES e4", "merge NOTES BOOK", "merge BOOK NOTES", "check NOTES"])
def test_a_file_that_is_no_book_is_refused_and_nothing_changes(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    contents = {"NOTES": b"Some notes.\n" * 9, "BOOK": bytes(Book(shipped_book().entries[:3]))}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    result = run(*command.split())
    assert result.exit_code == 1 and "'NOTES': It is not a book." in result.output
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == contents


def test_a_missing_folder_is_named(tmp_path):
    result = run("prove", tmp_path / "nowhere" / "book", "e4")
    assert result.exit_code == 1 and "nowhere" in result.output


def test_the_check_names_an_entry_that_is_false(tmp_path):
    entries = shipped_book().entries[:3].copy()
    entries[1]["zone"] = entries[1]["stones"] | np.int64(1) << np.int64(entries[1]["key"])
    (path := tmp_path / "book").write_bytes(bytes(Book(entries)))
    result = run("check", path)
    assert result.exit_code == 1 and "Entry 1 is not proven." in result.output
