import pytest

from t3hex import T3, Zen
from t3hex_cli.gtp.zen_engine import ZenEngine


@pytest.fixture
def zen():
    """Sends commands, all but the last of which must succeed, and gives the last response."""
    engine = ZenEngine(Zen.MASTER, 0.05, seed=1)

    def send(*commands):
        *earlier, last = engine.converse(commands)
        assert all(response.startswith("=") for response in earlier), earlier
        return last.rstrip()

    send("boardsize 4 4")
    return send


def board_after(*moves):
    return f"= \n{T3.start(4).play(*moves)}"


def test_ids_are_echoed_comments_and_blank_lines_are_passed_over_and_quit_ends_it():
    lines = [
        "# hello\n",
        "\n",
        "1 protocol_version # which?\r\n",
        "\t22\tname\x00\n",
        "3 fly",
        "quit",
        "name",
    ]
    assert list(ZenEngine(Zen.CALM, 1).converse(lines)) == [
        "=1 2\n\n",
        "=22 Zen Calm\n\n",
        "?3 unknown command\n\n",
        "= \n\n",
    ]


def test_every_listed_command_is_known_and_no_response_has_an_empty_line_in_it(zen):
    listed = zen("list_commands")[2:].split()
    assert {"boardsize", "clear_board", "play", "genmove", "undo", "showboard", "version"} < set(listed)
    for name in listed:
        assert zen(f"known_command {name}") == "= true"
        assert "\n\n" not in zen(name)
    assert zen("known_command fly") == "= false"


@pytest.mark.parametrize(
    ("command", "response"),
    [
        ("boardsize 11 11", "? unacceptable size"),
        ("boardsize 6 8", "? unacceptable size"),
        ("boardsize six", "? unacceptable size"),
        ("play black", "? syntax error: the form is play COLOUR MOVE"),
        ("play green a1", "? 'green' is not a colour"),
        ("play white B2", "? illegal move: b2 is already taken"),
        ("play white e5", "? illegal move: e5 is off the board"),
        ("play white pass", "? illegal move: 'pass' is not a move"),
        ("play black swap-pieces", "? illegal move: Only white may swap"),
        ("param_game allow_swap maybe", "? syntax error"),
        ("param_game komi 1", "? unknown parameter"),
    ],
)
def test_a_bad_command_names_its_fault_and_changes_nothing(zen, command, response):
    assert zen("play b b2", command).startswith(response)
    assert zen("showboard") == board_after("b2")


def test_swap_pieces_mirrors_the_stone_and_undo_takes_each_move_back(zen):
    assert zen("play black c1", "play white swap-pieces", "showboard") == board_after("c1", "swap")
    assert zen("play black a3").startswith("? illegal move")
    assert zen("play black c1", "showboard") == board_after("c1", "swap", "c1")
    assert zen("undo", "undo", "showboard") == board_after("c1")
    assert zen("undo", "undo") == "? cannot undo"


@pytest.mark.parametrize("swap", ["swap-sides", "swap-pieces"])
def test_when_white_moves_again_after_a_swap_the_stone_has_stayed(zen, swap):
    assert zen("play b c1", f"play w {swap}", "play w a3", "showboard") == board_after("c1", "a3")


def test_zen_swaps_only_when_that_is_switched_on(zen):
    assert zen("play black b3", "reg_genmove white")[2:] in T3.start(4).board.cells
    assert "swap" not in zen("all_legal_moves")
    assert zen("param_game allow_swap 1", "all_legal_moves").endswith(" swap-pieces")
    assert zen("genmove white") == "= swap-pieces"
    assert zen("showboard") == board_after("b3", "swap")
    assert zen("genmove black")[2:] in T3.start(4).board.cells


@pytest.mark.parametrize(
    ("colour", "stones", "win", "score"),
    [
        ("black", "b1 b2 b3", "a4", "B+"),
        ("white", "a2 b2 c2", "d1", "W+"),
    ],
)
@pytest.mark.parametrize("others", [1, 2, 3])
def test_zen_finds_the_win_for_either_colour_in_a_position_that_was_set_up(
    zen, colour, stones, win, score, others
):
    other, blocks = ("white", ["b4", "d1", "d2"]) if colour == "black" else ("black", ["d2", "a4", "b4"])
    zen(*(f"play {colour} {cell}" for cell in stones.split()))
    assert zen(*(f"play {other} {cell}" for cell in blocks[:others]), "final_score") == "= cannot score"
    assert (zen(f"genmove {colour}"), zen("final_score")) == (f"= {win}", f"= {score}")


def test_zen_plays_a_lost_game_out_and_resigns_only_once_a_chain_is_complete(zen):
    for turn in range(16):
        colour = ("black", "white")[turn % 2]
        if zen("final_score") != "= cannot score":
            break
        assert zen(f"genmove {colour}") != "= resign"
    assert (zen("final_score"), zen("genmove white"), zen("all_legal_moves")) == ("= B+", "= resign", "=")
