import random

import pytest

from t3hex import T3, Side
from t3hex.records import Record
from t3hex_bot.rated_positions import any_in_play, smaller_games

MOVES = ["c3", "d4", "b5", "e2", "c5", "d2", "b3", "e4"]
START = T3.start(8)


def hidden(moves, live=MOVES):
    return any_in_play([START.play(*moves)], [START.play(*live).pieces])


def turned(cell):
    return START.board.cells[-1 - START.board.cells.index(cell)]


@pytest.mark.parametrize(
    "moves",
    [
        MOVES,
        MOVES[4:] + MOVES[:4],
        [*map(turned, MOVES)],
        [*MOVES, "h8"],
        [*MOVES, *(f"{column}8" for column in "abcdefg"), "h1", "a1"],
        [*map(turned, [*MOVES, "f6", "g7"])],
        MOVES[:-2],
        [MOVES[0], "swap", *map(START.board.mirrored, MOVES[1:])],
    ],
)
def test_a_live_position_is_recognised_in_disguise(moves):
    assert hidden(moves)


def test_a_record_that_passes_through_a_live_position_is_recognised():
    record = Record(START.play(*MOVES, *(f"{column}{row}" for row in (6, 7, 8) for column in "abcdefg")))
    assert not hidden(record.position.moves)
    assert any_in_play(record.positions(), [START.play(*MOVES).pieces])


@pytest.mark.parametrize("to_move", Side)
def test_a_live_position_is_recognised_as_set_up_stones_whoever_is_to_move(to_move):
    live = START.play(*MOVES)
    assert any_in_play([T3.set_up(8, live.stones, to_move)], [live.pieces])


@pytest.mark.parametrize("gaps", [0, 3])
@pytest.mark.parametrize(("size", "shift"), [(7, 0), (7, 1), (8, 0), (8, 1), (8, 2)])
def test_a_live_6x6_position_is_recognised_inside_a_wall_of_stones_on_a_larger_board(size, shift, gaps):
    live, board = T3.start(6).play(*MOVES), T3.start(size).board
    inside = {cell: f"{chr(ord(cell[0]) + shift)}{int(cell[1]) + shift}" for cell in live.board.cells}
    wall = [cell for cell in board.cells if cell not in inside.values()][gaps:]
    ends = [cell for cell in wall if not shift < int(cell[1]) <= shift + 6]
    first, second = ([inside[cell] for cell in stones] for stones in live.stones)
    walled = T3.set_up(size, ([*first, *ends], [*second, *set(wall) - set(ends)]), Side.TOP_BOTTOM)
    assert live.pieces in [game.pieces for [game] in smaller_games([T3.start(size), walled])[6]]
    assert not smaller_games([T3.start(size).play(*MOVES)])


def test_a_wall_one_stone_thick_is_enough_although_the_board_is_empty_beyond_it():
    live = T3.start(6).play(*MOVES)
    row, column = [f"{letter}7" for letter in "abcdef"], [f"g{number}" for number in range(1, 7)]
    walled = T3.set_up(8, ([*live.stones[0], *row], [*live.stones[1], *column]), Side.TOP_BOTTOM)
    assert live.pieces in [game.pieces for [game] in smaller_games([walled]).get(6, [])]


def test_openings_stay_open():
    assert not any(hidden(MOVES[:asked], MOVES[:live]) for asked in range(4) for live in range(9))
    assert not hidden(MOVES[:4])
    assert hidden(MOVES[:4], MOVES[:4])


def test_other_games_stay_open_beside_a_thousand_live_ones():
    rng = random.Random(1)

    def position(plies):
        return START.play(
            *rng.sample([cell for cell in START.board.cells if cell[0] != "h" and cell[1] != "8"], plies)
        )

    live = [position(rng.randrange(40)).pieces for _ in range(1000)]
    assert not any(any_in_play(Record(position(30)).positions(), live) for _ in range(20))
