"""Move lists as people type them, and links."""

import pytest

from t3hex import DICE, Refusal, Side
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record, read_records

FIRST, SECOND = Side.TOP_BOTTOM, Side.LEFT_RIGHT
SITE = "https://hexworld.org/board/#"


def games(text, size=None):
    """Each game's moves, or the reason for which it was refused."""
    return [
        " ".join(game.position.moves) if isinstance(game, Record) else game.reason
        for game in read_records(text, size=size)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "b3 swap d1 b6",
        "B3,SWAP;D1\tB6",
        "b3\n\nswap\n\n\nd1\n\nb6\n",
        "1. b3 swap 2. d1 b6",
        "1.b3 2.swap 3.d1 4.b6",
        "1) b3 swap\n3) d1 b6",
        "1. b3\n1... swap\n2. d1\n2... b6",
        "0,b3\n1,swap\n2,d1\n3,b6",
        'move,soldiers,t3rminators\n1.0,"b3","swap"\n2.0,"d1","b6"',
        '["b3", "swap", "d1", "b6"]',
        "b3-swap d1b6",
        "b3! swap-pieces d1?! b6",
        "b3 swap sides a4 f2",
        "B b3\nW swap\nSoldiers: d1\nT3rminators: b6",
        "T3 Hex club night\n=====\n2024-05-03\nAnn - Bob 1-0\nGroup: B2\nResult: 1-0\n\nMoves: b3 swap d1 b6",
        "b3 # as on 8x8\nswap {forced} d1 (better than c4) b6 // so far\nTo be continued next week",
        "b3\u00a0swap\u200b \uff44\uff11 \u201cb6\u201d\n\x1a",
        SITE + "6r9c1,b3:sd1b6",
        SITE + "6x6n,b3:s,d1b6",
        SITE + "6,b3:Sa4f2",
        SITE + "6%2Cb3%3Asd1b6",
        SITE + "6,b3:sd\n1b6\n",
        (SITE + "6c1,b3:sd1b6").upper(),
        f"Our game\n\nA1 final: [here]({SITE}6,b3:sd1b6), see move d1.",
        "#6c1,b3:sd1b6",
        "6r9c1,b3:sd1b6",
        "Last night\n  6,b3:sd1b6 \n",
        "hexworld.org/board/6c1,b3:sd1b6",
        "black,white\nb3,swap\nd1,b6",
        "turn,black,white\n1,b3,swap\n2,d1,b6",
        "1,b3\n2,swap\n3,d1b6",
        "1. (Add Marker1 to B3)\n2. (Swap P1 P2)\n3. (Add Marker2 to A4)\n4. (Add Marker1 to F2)",
        "BoardSize: 6x6\nFirst: V\nSwap: 1\nMoves:\n  1. B3 (0 ms) Swap (20 ms)\n  2. D1 (7 ms) B6 (1 ms)",
    ],
)
def test_every_way_of_typing_a_game_gives_the_same_moves(text):
    assert games(text, size=6) == ["b3 swap d1 b6"]


@pytest.mark.parametrize(
    "text",
    [
        "4x4\na1",
        "Club, 4 × 4 board\na1",
        "size 4 a1",
        "Board size: 4\na1",
        "# size=4\na1",
        "a1\n4x4",
        SITE + "4,a1",
        "http://www.trmph.com/hex/board#4,a1",
        "4c1,a1",
        "\n4,a1\n",
    ],
)
def test_a_stated_size_wins_over_the_one_given(text):
    [record] = read_records(text, size=9)
    assert (record.position.size, record.position.moves) == (4, ("a1",))


@pytest.mark.parametrize("text", ["5x5", SITE + "5", SITE + "5c1,"])
def test_a_size_alone_is_a_game_with_no_moves(text):
    assert games(text) == [""]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("a1 b1", None),
        ("a1 b1 resign", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        ("a1 b1\n\nWhite resigns", Outcome(FIRST, EndReason.RESIGN, SECOND)),
        ("a1 b1\nResult: 1-0", Outcome(FIRST, EndReason.RESIGN, SECOND)),
        ("a1 resign", Outcome(None, EndReason.RESIGN, SECOND)),
        ("a1 b1 a2 b2 a3\nresign", Outcome(FIRST, EndReason.CHAIN, FIRST, ("a1", "a2", "a3"))),
        (SITE + "3,a1b1:rb", Outcome(SECOND, EndReason.RESIGN, FIRST)),
        (SITE + "3,a1b1:rw", Outcome(FIRST, EndReason.RESIGN, SECOND)),
        (SITE + "3,a1b1:fb", Outcome(SECOND, EndReason.TIME, FIRST)),
        (SITE + "3,a1b1:fw", Outcome(FIRST, EndReason.TIME, SECOND)),
    ],
)
def test_the_ending_names_the_loser(text, outcome):
    [record] = read_records(text, size=3)
    assert record.outcome == outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a1 b1 a2 b2 a3\nc1 b1", ["a1 b1 a2 b2 a3", "c1 b1"]),
        ("a1 b1\na2 b2\na3\n\nc1 b1", ["a1 b1 a2 b2 a3", "c1 b1"]),
        ("1. a1 b1\n1. a1 c1", ["a1 b1", "a1 c1"]),
        ("4c1,a1b1\n5c1,e5\n6,a1b1c1", ["a1 b1", "e5", "a1 b1 c1"]),
        ("Game 1: a1 b1\nGame 2: a1 c1", ["a1 b1", "a1 c1"]),
        ("# Game 1\na1\n# Game 2\nb1", ["a1", "b1"]),
        ("Ann v Bob\na1\n\nBob v Ann\nb1", ["a1", "b1"]),
        ("size 3\na1\nsize 5\ne5", ["a1", "e5"]),
        ("a1 b1 a1 b2 a3\nc1 b1", ["CELL_OCCUPIED", "c1 b1"]),
        ("1. a1 a1\n2. a2 b2\n\n1. c1", ["CELL_OCCUPIED", "c1"]),
        (f"{SITE}3,a1\n{SITE}3,a1a1 {SITE}4,d4\nb1 b2", ["a1", "CELL_OCCUPIED", "d4", "b1 b2"]),
    ],
)
def test_a_file_may_hold_several_games_and_a_bad_one_hides_none(text, expected):
    assert games(text, size=3) == expected


def test_throws_make_a_list_a_game_of_dice_hex_whatever_size_is_given():
    [record] = read_records("1+2/2+1 1+1/6+6 a1 b1\n5+5/1+1 c1", size=6)
    assert (record.position.variant, record.position.size) == (DICE, 7)
    assert record.position.movers == (SECOND, FIRST, FIRST)
    assert record.position.rolls == ((((1, 2), (2, 1)), ((1, 1), (6, 6))), (((5, 5), (1, 1)),))


@pytest.mark.parametrize(
    ("text", "reason", "cause"),
    [
        ("", "BAD_RECORD", "empty"),
        (" \n\n", "BAD_RECORD", "empty"),
        ("Dear Ann, shall we play on 6x6?", "BAD_RECORD", "holds no game"),
        ("b3 swap", "BAD_RECORD", "--size"),
        ("20x20 a1", "BAD_RECORD", "from 2 to 19"),
        ("5x6 a1", "BAD_RECORD", "5 × 6"),
        ("3x3\na1 b1\na1", "CELL_OCCUPIED", "Line 3, move 3: a1"),
        ("3x3\na1 bl a2", "BAD_MOVE", "Line 2, move 2: 'bl'"),
        ("3x3\nbl a2\nc1", "BAD_MOVE", "Line 2, move 1: 'bl'"),
        ("3x3\n2b\na1", "BAD_MOVE", "Line 2, move 1: '2b'"),
        ("3x3\na1 z9", "BAD_MOVE", "off the board"),
        ("3x3\na1\nswpa\nb1", "BAD_RECORD", "Line 3: 'swpa' is not a move"),
        ("3x3\na1\nswpa", "BAD_RECORD", "Line 3: 'swpa' is not a move"),
        ("3x3\n1. a1 b1\n4. a2 b2", "BAD_RECORD", "a move may be missing"),
        ("3x3\n1. (Add Disc1 to A1)\n2. (Add Disc1 to B1)", "NOT_YOUR_TURN", "Line 3, move 2"),
        ("3x3\n1. (Add Disc1 to A1)\n2. (Remove A1)", "BAD_MOVE", "'remove a1'"),
        ("3x3\n1. (Add Disc1 to A1)\n2. (Pass)", "BAD_RECORD", "Nobody passes"),
        ("https://trmph.com/hex/board#5,a1b1 2", "BAD_RECORD", "'2, after the link' names no winner"),
        ("3x3\na1 pass", "BAD_RECORD", "Nobody passes"),
        ("2x2\na1\nb1\na2\nb2", "GAME_OVER", "Line 5, move 4"),
        ("Dice Hex\na1", "NOT_YOUR_TURN", "dice must be rolled"),
        ("6+6/1+1 d4", "CENTRE_NOT_WINNING", "move 1"),
        ("6+6/1+1 a1 6+6/1+1", "NOT_YOUR_TURN", "No roll is due"),
        ("1+1/1+1", "BAD_RECORD", "tie"),
        ("6+6/1+1 a1 b1 resign", "BAD_RECORD", "which side"),
        (SITE + ",a1", "BAD_RECORD", "board size"),
        (SITE + "5x6,a1", "BAD_RECORD", "5 × 6"),
        ("\n" + SITE + "5,a1:p", "BAD_RECORD", "Line 2, move 2: Nobody passes"),
        (SITE + "5,a1:q", "BAD_MOVE", "move 2: ':q'"),
        (SITE + "5," + "a1" * 2**19, "BAD_RECORD", "over 1 MiB"),
        ("5x5\n" + ("a1" + " " * 900 + "\n") * 1200, "BAD_RECORD", "over 1 MiB"),
        ("5x5\n" + "a1 " * 2**19, "BAD_RECORD", "over 1 MiB"),
        ("5x5\n" + ("word " * 200 + "\n") * 1100 + "a1", "BAD_RECORD", "over 1 MiB"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_read_is_refused_with_its_cause_and_place(text, reason, cause):
    [refusal] = read_records(text)
    assert isinstance(refusal, Refusal)
    assert refusal.reason == reason
    assert cause in refusal.message
