"""Builds a game's clock from its last event, and advances it to a later time."""

from t3hex.times import duration, instant, millis, timestamp
from t3hex.v1.clock_pb2 import Clock
from t3hex.v1.events_pb2 import SIDE_TOP_BOTTOM
from t3hex.v1.game_pb2 import Game


def clock_of(game: Game) -> Clock:
    clock = Clock(game_id=game.game_id, event_number=game.event_number, to_move=game.to_move)
    if game.to_move:
        clock.read_time.CopyFrom(game.move_start_time)
        clock.deadline.CopyFrom(game.deadline)
    if game.HasField("bank"):
        clock.top_bottom_bank_left.CopyFrom(game.top_bottom.bank_left)
        clock.left_right_bank_left.CopyFrom(game.left_right.bank_left)
    return clock


def run_to(clock: Clock, now: int) -> Clock:
    if clock.to_move and clock.HasField("top_bottom_bank_left"):
        spent = max(0, min(now, instant(clock.deadline)) - instant(clock.read_time))
        bank = clock.top_bottom_bank_left if clock.to_move == SIDE_TOP_BOTTOM else clock.left_right_bank_left
        bank.CopyFrom(duration(millis(bank) - spent))
    clock.read_time.CopyFrom(timestamp(now))
    return clock
