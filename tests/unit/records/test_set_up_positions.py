"""Positions that start from set-up stones or with White: their rules, and how they are written and shown."""

import json
import re

import pytest
from click.testing import CliRunner

from t3hex.records import Record, draw_svg, read_records, write_hexworld, write_moves, write_sgf
from t3hex.refusals import Refusal
from t3hex.rules import DICE, T3, Side
from t3hex_cli.commands.studies.replay import replay

BLACK, WHITE = Side
SET_UP = Record(T3.set_up(4, (["b1", "d2"], ["c3"]), WHITE).play("a1", "b4"))
WHITE_FIRST = Record(T3.set_up(4, ([], []), WHITE).play("a1"))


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


def test_sgf_keeps_the_start():
    assert write_sgf(SET_UP).endswith("\n;AB[b1][d2]AW[c3]PL[W];W[a1];B[b4])\n")
    assert read_records(write_sgf(SET_UP) + write_sgf(WHITE_FIRST, swap_sides=True)) == [SET_UP, WHITE_FIRST]


@pytest.mark.parametrize("write", [write_moves, write_hexworld])
@pytest.mark.parametrize(
    ("record", "cause"), [(SET_UP, "set-up stones"), (WHITE_FIRST, "White moving first")]
)
def test_a_form_that_holds_only_moves_refuses_the_start_by_name(write, record, cause):
    with pytest.raises(Refusal, match=cause):
        write(record)


def test_a_diagram_draws_the_set_up_stones():
    assert re.findall(r'data-cell="(\w+)"', draw_svg(SET_UP, 1)) == ["b1", "d2", "c3", "a1"]


def test_replay_shows_the_start_and_reads_its_own_json():
    def run(text, *options):
        return CliRunner().invoke(replay, ["-", *options], input=text).stdout

    shown = run(write_sgf(SET_UP), "--ply", "0")
    assert "Set up with Soldiers on b1 d2; T3rminators on c3. T3rminators move first." in shown
    assert "After ply 0 of 2. T3rminators to move." in shown
    printed = run(write_sgf(SET_UP), "--json")
    start = {"soldiers": ["b1", "d2"], "t3rminators": ["c3"], "to_move": "t3rminators"}
    assert json.loads(printed)["start"] == start
    assert run(printed, "--json") == printed


@pytest.mark.parametrize("link", ["5c1,a2:sc3", "hexworld.org/board/#5c1,a2:sc3"])
def test_replay_takes_part_of_a_link_as_its_argument(link):
    assert json.loads(CliRunner().invoke(replay, [link, "--json"]).stdout)["moves"] == ["a2", "swap", "c3"]
