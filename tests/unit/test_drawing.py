import click
import pytest

from t3hex import DICE, T3
from t3hex_cli.terminal.drawing import board_lines, dice_line


@pytest.fixture(autouse=True)
def usual_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def plain(position):
    return click.unstyle("\n".join(board_lines(position)))


def test_the_board_reads_without_colour_with_its_edges_last_move_and_chain():
    assert plain(T3.start(3).play("b1", "a1", "b3", "c3", "b2")).splitlines() == [
        "    a   b   c",
        "   =============",
        " 1 \\  T  [S]  .  \\ 1",
        "   2 \\  .  (S)  .  \\ 2",
        "     3 \\  .  [S]  T  \\ 3",
        "         =============",
        "            a   b   c",
    ]


def test_every_board_fits_80_columns():
    assert max(len(line) for size in range(2, 20) for line in plain(T3.start(size)).splitlines()) <= 80


def test_a_board_that_is_too_wide_for_the_terminal_is_drawn_narrow_with_the_same_marks(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert plain(T3.start(3).play("c1", "a1", "b2", "c2", "a2", "b3", "a3")).splitlines() == [
        "    a b c",
        "   =======",
        " 1 \\ T .[S]\\ 1",
        "  2 \\ S[S]T \\ 2",
        "   3 \\(S)T . \\ 3",
        "      =======",
        "        a b c",
    ]


def test_the_sides_and_their_edges_have_their_colours():
    lines = board_lines(T3.start(3).play("b1", "a1"))
    assert click.style("=" * 13, fg="bright_magenta", bold=True) in lines[1]
    assert click.style("(T)", fg="bright_green", bold=True) in lines[2]


def test_dice_hex_shows_every_throw_and_the_guarded_centre():
    position = DICE.start().roll((((3, 4), (6, 1)), ((1, 2), (6, 5))))
    assert click.unstyle(dice_line(position)) == (
        "Turn 1: Red [3][4], Blue [6][1]; a tie, then Red [1][2], Blue [6][5]. Blue first."
    )
    assert "4 \\  .   .   .   *   .   .   .  \\ 4" in plain(position)
