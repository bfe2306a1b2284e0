"""What PGN's tags, JSON's fields and a list's titles say of the names, the start, the turn and the result."""

import json

import pytest

from t3hex import T3, Refusal, Side
from t3hex.analysis import Loss, LossCause
from t3hex.analysis.codec import decode_record, encode_position
from t3hex.analysis.summaries import summarise
from t3hex.log.codec import encode_outcome
from t3hex.log.events import EndReason, Outcome
from t3hex.records import Record, draw_svg, read_records, write_sgf

FIRST, SECOND = Side
RESIGNED, TIMED_OUT = (Outcome(SECOND, reason, FIRST) for reason in (EndReason.RESIGN, EndReason.TIME))
NO_CAUSE = Outcome(SECOND, None, None)
SIX = '[BLUE "Ann"]\n[RED "Bob"]\n'
LINK = "https://hexworld.org/board/#5,a1b1"


def read(text):
    [record] = read_records(text, size=5)
    assert isinstance(record, Record), record
    return record


def game(**fields):
    return json.dumps({"moves": "a1 b1", **fields})


@pytest.mark.parametrize(
    "text",
    [
        SIX + "\n1. b3 swap\n2. a4 *",
        SIX + "1. b3 {too\nstrong, e5} swap $1 (1... c3 (1... c2)\n2. c4) ; or d4\n2. a4",
        '[RED "3x3 fan"] [BLUE "c3 (po)"]\n5x5\nBlue b3 Red swap Red a4',
        '[Black "Ann"]\n[White "Bob"]\n1. b3 swap 2. d1',
        '[Red "Ann"]\n[Blue "Bob"]\n1. b3 swap 2. d1',
        SIX + '[Event "3x3 fans"]\n[Size "5"]\n[Game "4x4"]\n[RedElo "9"]\n[Odds ""]\nb3 swap a4',
        SIX + '[TimeControl "3x3 byo-yomi"]\n[UTCDate "2024.05.03"]\nb3 swap a4',
        '{"game": "Hex", "blackId": 7, "remarks": "", "time_control": {"bank": 60}, "moves": "b3 swap d1"}',
        "b3 (White wins)\nswap d1 White to move",
        "Winner takes all\nNext: the final\nb3 swap d1\nWhite starts a ladder",
        '{"boardsize": 5, "moves": "b3 swap-pieces d1"}',
        'Saved: {"Size": "5x5", "id": 7, "played_at": 1, "moves": ["B3", "swap-sides", "a4"], "winner": null}',
        '[\n  {\n    "moves": ["b3", "swap", "d1"],\n    "to_move": "white"\n  }\n]',
        '{"url": "https://hexworld.org/board/#5,b3:sd1"}',
        'b3 {"value": 0.4} swap d1',
        "First: Ann\nSetup: standard\nResult: pending\nb3 swap d1",
        "Black to move\nb3 swap d1\nWhite to move",
    ],
)
def test_each_form_gives_the_same_game_and_only_six_means_swap_sides_by_swap(text):
    record = read(text)
    assert (record.position, record.outcome) == (T3.start(5).play("b3", "swap", "d1"), None)


@pytest.mark.parametrize(
    "text",
    [
        SIX + "a1",
        '[White "Bob"]\n[Black "Ann"]\na1',
        '[Red "Ann"]\n[Blue "Bob"]\na1',
        "Black: Ann\nWhite: Bob\nBlack: a1",
        "White: Bob, Black: Ann\na1",
        "Soldiers;Ann;\nT3rminators;Bob;\na1",
        "Ann vs. Bob\n" + LINK,
        game(black="Ann", white="Bob"),
        game(players=["Ann", "Bob"]),
        game(names={"t3rminators": "Bob", "soldiers": "Ann"}),
    ],
)
def test_the_names_are_read(text):
    assert read(text).names == ("Ann", "Bob")


def test_escapes_in_a_tag_are_undone_and_controls_are_removed():
    assert read('[BLUE "\\"A\\" [x]"]\n[RED "b\x1bc\\\\"]\na1').names == ('"A" [x]', "b c\\")


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (SIX + '[Result "0-1"]\n1. a1 b1', RESIGNED),
        (SIX + '[Result "0-1"]\n1. a2 swap 2. c1 0-1', RESIGNED),
        (SIX + '[Result "0-1"]\n[Termination "time forfeit"]\n1. a1 b1 0-1', TIMED_OUT),
        (SIX + '[Result "*"]\n[Termination "unterminated"]\n1. a1 b1', None),
        (SIX + "1. a1 b1\nBlue resigns", RESIGNED),
        (SIX + '1. a1 b1\n[Result "0-1"]', RESIGNED),
        (SIX + "[Result '0-1']\n1. a1 b1", RESIGNED),
        (SIX + "[Result 0-1]\n1. a1 b1", RESIGNED),
        (SIX + '[Result "0-1"]\n1. a1 b1 {Blue loses on time}\n0-1', TIMED_OUT),
        (SIX + "1. a1 b1 {no time to think} 0-1", RESIGNED),
        ("Result: 0-1\n\na1 b1", RESIGNED),
        ("a1 b1 0-1 (time)", TIMED_OUT),
        ("a1 b1 W+T # a pity", TIMED_OUT),
        ("a1 b1 (Black resigned)", RESIGNED),
        ("a1 b1, White wins", NO_CAUSE),
        ("a1 b1 # White wins", None),
        ("a1 b1\nFinal score 0:1", RESIGNED),
        ("a1 b1\nBlack gave up", RESIGNED),
        ("a1 b1\nBlack gives up the corner", None),
        ("a1 b1\nThe winner is White.", NO_CAUSE),
        ("a1 b1\nLoser: Black", NO_CAUSE),
        ("a1 b1\nAnn lost, White wins", NO_CAUSE),
        ("a1\nGame aborted", Outcome(None, None, None)),
        (game(status="aborted", reason="operator"), Outcome(None, EndReason.OPERATOR, None)),
        ("Ann - Bob 0-1\na1 b1", RESIGNED),
        ("a1 b1\nA close one\nW+T", TIMED_OUT),
        ("a1 b1\n0-1 (time)", TIMED_OUT),
        ("a1 b1\nResult: resign", RESIGNED),
        ("a1 b1\nBlack resigned, White wins.", RESIGNED),
        ("a1 b1\nBlack ran out of time", TIMED_OUT),
        ("a1 b1\nGood game! White wins", NO_CAUSE),
        ("Ann v Bob\nWinner: Bob\na1 b1", NO_CAUSE),
        ("How I won\na1 b1\nWhite wins the ladder", None),
        (LINK + " 0-1", RESIGNED),
        (LINK + "\nWhite won on time", TIMED_OUT),
        (game(result="0-1"), RESIGNED),
        (game(winner="t3rminators", reason="time", status="finished", to_move=None), TIMED_OUT),
        (game(winner="white", reason=None), NO_CAUSE),
        (game(moves="a1", status="aborted", reason="time"), Outcome(None, EndReason.TIME, SECOND)),
    ],
)
def test_a_stated_result_is_read_wherever_it_stands(text, outcome):
    assert read(text).outcome == outcome


def test_a_win_with_no_cause_is_not_given_one_when_it_is_written_drawn_or_reviewed():
    record = Record(T3.start(5).play("a1"), outcome=NO_CAUSE)
    assert read(write_sgf(record)) == record
    assert "T3rminators won. The record does not say how." in draw_svg(record)
    assert decode_record(encode_position(record.position), encode_outcome(NO_CAUSE)) == record
    loss = Loss(LossCause.ENDED_AHEAD, proven=True)
    assert summarise(T3, NO_CAUSE, [], SECOND, loss) == "Soldiers lost with a forced win."


def test_a_void_game_is_not_given_a_cause_either():
    record = Record(T3.start(5).play("a1", "b1"), outcome=Outcome(None, None, None))
    assert read(write_sgf(record)) == record
    assert "Aborted. The record does not say why." in draw_svg(record)


@pytest.mark.parametrize(
    "text",
    [
        "a1 b1\nWhite wins\n\nc1 b1\nGame 3\nd1 b1\n1-0",
        "a1 b1 White wins\nc1 b1\nGame 3\nd1 b1 B+T",
        "Result: 0-1\n1. a1 b1\n\n1. c1 b1\n\nResult: 1-0\n1. d1 b1",
        f'{SIX}[Result "0-1"]\n\n1. a1 b1\n\n{SIX}\n{SIX}[Result "1-0"]\n\n1. d1 b1',
        f"{LINK}\n0-1\n\n{LINK}\n\nBlack wins\n{LINK}",
        "\n".join([game(winner="white"), game(), game(result="1-0")]),
        f"[{game(winner='white')}, {game()}, {game(result='1-0')}]",
    ],
)
def test_each_result_goes_to_its_own_game(text):
    winners = [record.outcome and record.outcome.winner for record in read_records(text, size=5)]
    assert winners == [SECOND, None, FIRST]


@pytest.mark.parametrize(
    ("text", "black", "white", "moves"),
    [
        ("White a1 Black b1", "", "", "a1 b1"),
        ("White moves first\na1 b1", "", "", "a1 b1"),
        ("\x1b[32mWhite moves first\x1b[0m\na1 b1", "", "", "a1 b1"),
        ("White starts\na1 b1", "", "", "a1 b1"),
        ("Player 2 moves first\na1 b1", "", "", "a1 b1"),
        ("The second player begins\na1 b1", "", "", "a1 b1"),
        ("First player: White\na1 b1\nNext: White", "", "", "a1 b1"),
        (SIX + "1... a1 2. b1", "", "", "a1 b1"),
        ("First: H\na1", "", "", "a1"),
        ("5x5\nWhite to move", "", "", ""),
        ("Black stones: c3, c4\nWhite stones: e5\nWhite to play\na1", "c3 c4", "e5", "a1"),
        (game(start={"soldiers": ["c3"], "t3rminators": [], "to_move": "t3rminators"}), "c3", "", "a1 b1"),
    ],
)
def test_a_list_may_start_from_stones_or_with_white(text, black, white, moves):
    assert read(text).position == T3.set_up(5, (black.split(), white.split()), SECOND).play(*moves.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SIX + '[Result "1/2-1/2"]\na1', "No game of Hex is drawn"),
        ("a1 b1 1/2-1/2", "No game of Hex is drawn"),
        (SIX + '[Result "1-0"]\na1 b1 0-1', "two results"),
        (SIX + '[Termination "abandoned"]\na1', "'abandoned', and no winner"),
        (SIX + '[FEN "5/5/2x2/5/5"]\na1', "'FEN: 5/5/2x2/5/5'"),
        (SIX + '[Variant "Y"]\na1', "'Variant: Y'"),
        ('[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\na1', "could mean either side"),
        (SIX + '[Position "a1 b2"]\nc3', "'Position: a1 b2'"),
        (SIX + '[Size "big"]\nc3', "'Size: big'"),
        (SIX + '[Game "Y"]\nc3', "'Game: Y'"),
        ("a1 b1\nAnn resigned", "'ann resigned' names no winner"),
        ("a1 b1\nGame drawn", "No game of Hex is drawn"),
        ("a1 b1\nDraw agreed", "No game of Hex is drawn"),
        ("a1 b1\nGame drawn by agreement", "No game of Hex is drawn"),
        ("a1 b1 White to move", "says T3rminators to move"),
        (game(winner_id=7), "The field 'winner_id' is not known"),
        (game(resigned_at=7), "The field 'resigned_at' is not known"),
        (game(grid="x.o"), "The field 'grid' is not known"),
        (game(tags={"Result": "1-0"}), "The field 'tags' is not known"),
        (game(mode="misere"), "'mode: misere'"),
        (game(size=5, boardsize=7), "given twice"),
        ("Misère Hex\na1", "'misère hex'"),
        ("Setup: a1 b2\nc3", "'Setup: a1 b2'"),
        ("InitialBoard: \n  A B\n1 V .\nFirst: H\nMoves:\n 1. B1 (0 ms)", "'InitialBoard'"),
        ("a1 b1\nWinner: Ann", "'ann' names no winner"),
        ("a1 b1\nWhite to move", "says T3rminators to move"),
        ("a1 b1\nBlack stones: c3", "above the moves"),
        ("Black stones: c3\nWhite stones: c3", "Both sides have a stone"),
        ("Black: a1\nWhite: bl\nBlack: a2", "'white bl' is not a move"),
        (game(to_move="white"), "says T3rminators to move"),
        (game(moves="a1", to_move="black"), "says Soldiers to move"),
        (game(to_move=1), "side to move is given as '1'"),
        (game(winner=1), "'1' names no winner"),
        (game(status="finished"), "names no winner"),
        (game(winner="black", reason="chain"), "the board holds none"),
        (game(swapped=True), "The field 'swapped' is not known"),
        (game(moves=[3, 7]), "'moves' must be text"),
        (game(moves="3 7"), "holds no moves"),
        (game(size="big"), "'big' is not a board size"),
        ('{"size": 5}', "no field 'moves'"),
        ('{"moves": "a1", "moves": "b1"}', "given twice"),
        ('{"size": 5, "moves": "a1', "not valid JSON"),
        ("{size: 5, moves: a1}", "not valid JSON"),
        ('{"moves": ' + "[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_would_change_the_game_and_cannot_be_read_is_refused_by_name(text, cause):
    [refusal] = read_records(text, size=5)
    assert isinstance(refusal, Refusal)
    assert cause in refusal.message


def test_a_broken_line_of_json_hides_no_other():
    first, broken, last = read_records("\n".join([game(), game()[:-3], game(moves="c3")]), size=5)
    assert broken.message.startswith("Line 2: ")
    assert (first.position.moves, last.position.moves) == (("a1", "b1"), ("c3",))
