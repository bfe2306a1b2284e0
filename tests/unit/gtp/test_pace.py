"""The time that `t3hex connect` gives an engine."""

import pytest

from t3hex.times import duration, timestamp
from t3hex.v1.events_pb2 import SIDE_LEFT_RIGHT
from t3hex.v1.game_pb2 import Game, Seat
from t3hex_cli.connecting.pace import Pace


def allowance(bank, move_limit, empty, *, spent=0, most=1000):
    game = Game(
        to_move=SIDE_LEFT_RIGHT,
        left_right=Seat(bank_left=duration(round(bank * 1000))),
        deadline=timestamp(round(min(bank, move_limit) * 1000)),
        legal_moves=["a1"] * empty,
    )
    return Pace(most, 60).allowance(game, spent * 1000)


def test_a_move_gets_no_more_than_the_owner_allows_and_ends_before_the_deadline():
    assert allowance(3600, 60, 20, most=10) == 10
    assert allowance(3600, 60, 20) == 47
    assert allowance(3600, 60, 20, spent=50) == 7
    assert allowance(3600, 60, 20, spent=70) == 0.1


@pytest.mark.parametrize("size", [5, 11, 19])
def test_an_engine_that_uses_all_its_time_can_fill_the_board(size):
    bank = 300
    for empty in range(size * size, 0, -2):
        bank -= allowance(bank, 60, empty) + 0.05
    assert bank > 0
