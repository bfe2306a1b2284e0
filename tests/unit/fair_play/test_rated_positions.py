import random

import pytest

from t3hex import T3
from t3hex.records import Record
from t3hex_bot.rated_positions import any_in_play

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
