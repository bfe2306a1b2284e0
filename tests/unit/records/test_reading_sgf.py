"""SGF in its dialects, sound and broken."""

import pytest

from t3hex import T3, Refusal, Side
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record, read_records

FIRST, SECOND = Side.TOP_BOTTOM, Side.LEFT_RIGHT
HEAD = "(;FF[4]GM[11]SZ[5]"
GOLEM = "(;FF[4]EV[hex.ch.1]PB[{}]PW[{}]SZ[5]RE[{}]SO[http://www.littlegolem.com];W[bc];B[swap];W[da]{})"


def read(text, size=None):
    [record] = read_records(text, size=size)
    assert isinstance(record, Record), record
    return record


@pytest.mark.parametrize(
    "text",
    [
        HEAD + ";B[b3];W[swap-pieces];B[d1])",
        HEAD + ";B[b3];W[swap];B[d1])",
        HEAD + ";B[b3];W[swap-sides];W[a4])",
        HEAD + ";B[b3];W[swap-pieces];W[a4])",
        HEAD + ";B[b3];W[SWAP];C[a remark];W[a4])",
        HEAD + ";B[bc];W[swap-pieces];B[da])",
        HEAD + ";B[b3];W[swap-pieces](;B[d1])(;B[e1];W[a1]))",
        HEAD + "C[with ) and (;GM[11\\];B[a1\\] in it]B[b3];W[swap-pieces];B[d1])",
        GOLEM.format("a", "b", "", ""),
        "(;SZ[5];W[bc];B[swap];W[da])",
        "(;GaMe[11]SiZe[5:5];Black[b3];White[swap-pieces];Black[d1])",
        "My game (won)\n(\n; gm [11] sz[ 5 ]\n; b[ B3 ]\n;w[Swap-Pieces];b[D1]\n)\nSent from my phone",
    ],
)
def test_every_dialect_and_spelling_of_the_swap_gives_the_same_game(text):
    position = read(text).position
    assert (position.size, position.moves) == (5, ("b3", "swap", "d1"))


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (HEAD + ";B[a1];W[b1])", None),
        (HEAD + "RE[?];B[a1];W[b1])", None),
        (HEAD + "RE[Void];B[a1];W[b1])", Outcome(None, None, None)),
        (HEAD + ";B[a1];W[b1];B[resign])", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (HEAD + ";B[a1];W[b1];W[forfeit])", Outcome(FIRST, EndReason.TIME, SECOND)),
        (HEAD + "RE[W+];B[a1];W[b1])", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (HEAD + "RE[B+T];B[a1];W[b1])", Outcome(FIRST, EndReason.TIME, SECOND)),
        (HEAD + "RE[B+];B[a1];W[b1];B[resign])", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (HEAD + ";B[a1];W[resign])", Outcome(None, EndReason.RESIGN, SECOND)),
        (HEAD + "RE[Void];B[a1])", Outcome(None, None, None)),
        (HEAD + "RE[B+R];B[a1];W[resign])", Outcome(FIRST, EndReason.RESIGN, SECOND)),
        (HEAD + ";B[a2];W[swap-sides];W[c3];W[resign])", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (HEAD + "RE[B+];B[a2];W[swap-sides];W[c3])", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (GOLEM.format("a", "b", "B", ""), Outcome(FIRST, None, None)),
        (GOLEM.format("a", "b", "W+", ""), Outcome(SECOND, None, None)),
        (GOLEM.format("a", "b", "B", ";B[resign]"), Outcome(FIRST, EndReason.RESIGN, SECOND)),
        (HEAD + "RE[White resigns];B[a1];W[b1])", Outcome(FIRST, EndReason.RESIGN, SECOND)),
        (HEAD + "RE[Black lost on time];B[a1];W[b1])", Outcome(SECOND, EndReason.TIME, FIRST)),
        (HEAD + "RE[0-1];B[a1];W[b1])", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (HEAD + "AB[c3];W[resign])", Outcome(FIRST, EndReason.RESIGN, SECOND)),
        (HEAD + "RE[Void];B[a1];W[forfeit])", Outcome(None, EndReason.TIME, SECOND)),
        (GOLEM.format("a", "b", "", ";B[resign]"), Outcome(FIRST, EndReason.RESIGN, SECOND)),
    ],
)
def test_the_outcome_follows_from_a_resignation_a_forfeit_or_the_result(text, outcome):
    assert read(text).outcome == outcome


@pytest.mark.parametrize(
    ("rest", "black", "white", "first", "moves"),
    [
        (";AB[a1][b2]AW[e5]PL[W]", "a1 b2", "e5", SECOND, ""),
        ("AB[a1]AW[e5]", "a1", "e5", FIRST, ""),
        ("AB[a1];W[b1];B[c1]", "a1", "", SECOND, "b1 c1"),
        ("AW[ab:ba]AB[e4:e5]PL[2]", "e4 e5", "a1 b1 a2 b2", SECOND, ""),
        ("AB[a1][b1];AE[a1]AW[b1]", "", "b1", FIRST, ""),
        ("PL[W]", "", "", SECOND, ""),
        (";W[a1];B[b1]", "", "", SECOND, "a1 b1"),
        (";B[a1];W[b1];PL[W];W[c1]", "a1", "b1", SECOND, "c1"),
        (";B[a1]PL[B]", "a1", "", FIRST, ""),
        (";B[a1];AW[e5]", "a1", "e5", SECOND, ""),
        (";B[a2];W[swap-pieces];PL[W];W[c4]", "", "b1", SECOND, "c4"),
        (";B[a2];W[swap-sides];AW[c4]PL[B]", "d3", "b1", SECOND, ""),
        ("AB[a1](;W[b1])(;AB[c3]PL[B])", "a1", "", SECOND, "b1"),
    ],
)
def test_a_record_starts_at_its_last_change_of_the_stones_or_the_turn(rest, black, white, first, moves):
    expected = T3.set_up(5, (black.split(), white.split()), first).play(*moves.split())
    assert read(f"{HEAD}{rest})").position == expected


@pytest.mark.parametrize(
    "rest",
    [
        "PL[B]AB[];B[b3];W[swap-pieces];B[d1]",
        "PL[B];B[b3];W[swap-pieces];W[a4]",
        ";B[b3];PL[B];PL[W];W[swap-pieces];B[d1];PL[W]",
        "AB[a1];AE[a1];B[b3];W[swap-pieces];B[d1];AB[d1]",
    ],
)
def test_an_edit_that_changes_nothing_keeps_the_moves_and_the_swap(rest):
    assert read(f"{HEAD}{rest})").position == T3.start(5).play("b3", "swap", "d1")


def test_a_turn_given_after_the_end_keeps_the_moves():
    assert read("(;GM[11]SZ[2];B[a1];W[b1];B[a2];PL[B])").position.moves == ("a1", "b1", "a2")


def test_a_chain_overrides_the_result_and_a_resignation_after_it():
    record = read("(;GM[11]SZ[2]RE[W+R];B[a1];W[b1];B[a2];B[resign])")
    assert record.outcome == Outcome(FIRST, EndReason.CHAIN, FIRST, ("a1", "a2"))


def test_escapes_in_names_are_undone_and_controls_are_removed():
    assert read(HEAD + "PB[a\\]b\\\\]PW[c\\\nd\x1b[2J])").names == ("a]b\\", "cd [2J")


@pytest.mark.parametrize("names", [("ends\\", "[x] y"), ("a];b", "c\\d]")])
def test_little_golem_names_are_taken_unescaped(names):
    assert read(GOLEM.format(*names, "", "")).names == names


def test_a_stated_size_wins_over_the_one_given():
    assert read(HEAD + ")", size=9).position.size == 5
    assert read("(;GM[11];B[a1])", size=9).position.size == 9


@pytest.mark.parametrize(
    ("text", "reason", "cause"),
    [
        (HEAD + "AB[a1]AW[a1])", "BAD_RECORD", "a1 is in both AB and AW"),
        (HEAD + ";B[a1];AW[f1])", "BAD_MOVE", "The set-up before move 2: f1 is off the board"),
        (HEAD + "AB[a1];W[a1])", "CELL_OCCUPIED", "Move 1: a1"),
        (HEAD + "PL[X])", "BAD_RECORD", "PL names the side to move"),
        (HEAD + "PL[W];B[a1])", "NOT_YOUR_TURN", "Move 1"),
        (HEAD + ";W[a1];B[swap-pieces])", "SWAP_NOT_ALLOWED", "Black opens on an empty board"),
        (HEAD + ";B[a1];W[b1];B[resign];AB[c1])", "GAME_OVER", "has given up"),
        (HEAD + "RE[0];B[a1];W[b1])", "BAD_RECORD", "No game of Hex is drawn"),
        (HEAD + "RE[Ann];B[a1];W[b1])", "BAD_RECORD", "'ann' names no winner"),
        (HEAD + "RE[B+R];B[a1];W[b1]RE[W+R])", "BAD_RECORD", "two results"),
        (HEAD + ";B[a1];SZ[6])", "BAD_RECORD", "two board sizes"),
        (HEAD + "RU[Misère];B[a1])", "BAD_RECORD", "Misère"),
        (HEAD + "RU[Y];B[a1])", "BAD_RECORD", "its RU is 'Y'"),
        (GOLEM.format("a", "b", "", ";PL[W]"), "BAD_RECORD", "colours in PL"),
        ("(;GM[11]SZ[7]RU[Dice Hex]AB[a1])", "BAD_RECORD", "Dice Hex has no set-up stones"),
        ("(;SZ[9]HA[2]AB[cc][gg];W[ee])", "BAD_RECORD", "another game"),
        ("(;GM[1]SZ[9];B[cc])", "BAD_RECORD", "another game"),
        ("(;SZ[9];B[cc])", "BAD_RECORD", "another game"),
        (GOLEM.format("a", "b", "", "").replace("hex.", "havannah."), "BAD_RECORD", "another game"),
        ("(;GM[11];B[a1])", "BAD_RECORD", "--size"),
        ("(;GM[11]SZ[20])", "BAD_RECORD", "from 2 to 19"),
        ("(;GM[11]SZ[1])", "BAD_RECORD", "from 2 to 19"),
        ("(;GM[11]SZ[5:6])", "BAD_RECORD", "5 × 6"),
        ("(;GM[11]SZ[" + "9" * 5000 + "])", "BAD_RECORD", "not a board size"),
        (HEAD + ";B[a1];W[])", "BAD_RECORD", "Move 2: Nobody passes"),
        (HEAD + ";B[a1];W[a1])", "CELL_OCCUPIED", "Move 2: a1"),
        (HEAD + ";B[a1];W[f1])", "BAD_MOVE", "Move 2: f1 is off the board"),
        (HEAD + ";B[a1];B[a2])", "NOT_YOUR_TURN", "Move 2"),
        (HEAD + ";B[a1];W[a2];B[swap-pieces])", "SWAP_NOT_ALLOWED", "Move 3"),
        (HEAD + ";B[a1];W[resign];W[a2])", "GAME_OVER", "Move 2"),
        ("(;GM[11]SZ[2];B[a1];W[b1];B[a2];W[b2])", "GAME_OVER", "Move 4"),
        (HEAD + "\n;B[a1]\n;W a2)", "BAD_RECORD", "Line 3: 'W a2)' is not SGF"),
        (HEAD + ";B[a1]", "BAD_RECORD", "cut off"),
        (HEAD + ";B[a", "BAD_RECORD", "cut off"),
        (HEAD + ";B[a1]);W[a2])", "BAD_RECORD", "Moves follow"),
        ("(;GM[11]SZ[7]RU[Dice Hex];B[a1])", "NOT_YOUR_TURN", "dice must be rolled"),
        ("(;GM[11]SZ[7];DR[7+1/1+1])", "BAD_RECORD", "not a throw"),
        ("(;GM[11]SZ[7];DR[6+6/1+1]W[a1])", "NOT_YOUR_TURN", "out of turn"),
        ("(;GM[11]SZ[6]RU[Dice Hex])", "BAD_RECORD", "7 cells wide"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_game_that_we_cannot_represent_is_refused_with_its_cause(text, reason, cause):
    [refusal] = read_records(text)
    assert isinstance(refusal, Refusal)
    assert refusal.reason == reason
    assert cause in refusal.message


@pytest.mark.parametrize(
    "rest",
    [";B[z1])", ";B[a1]", ";B[a", ";B[a1]]!(;W[a2]))", "(;" * 1001 + ")" * 1002, f"C[{'x' * 2**20}])"],
    ids=lambda value: value[:12],
)
def test_a_bad_game_does_not_hide_its_neighbours(rest):
    first, bad, last = read_records(f"{HEAD};B[a1])\n{HEAD}{rest}\n{HEAD};B[c3])")
    assert isinstance(bad, Refusal)
    assert (first.position.moves, last.position.moves) == (("a1",), ("c3",))


def test_a_game_may_be_nested_a_thousand_deep_and_no_deeper():
    assert read(HEAD + "(;" * 999 + "B[a1]" + ")" * 1000).position.moves == ("a1",)
    [refusal] = read_records(HEAD + "(;" * 1000 + "B[a1]" + ")" * 1001)
    assert "nested more than 1,000 deep" in refusal.message


def test_the_limit_of_a_mebibyte_counts_the_bytes_of_each_game():
    largest = f"{HEAD}C[{'x' * (2**20 - len(HEAD) - 4)}])"
    assert [type(game) for game in read_records(largest * 2)] == [Record, Record]
    [refusal] = read_records(largest.replace("x", "é", 1))
    assert "over 1 MiB" in refusal.message
