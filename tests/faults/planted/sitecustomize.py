"""Put on a service's PYTHONPATH, this gives it the fault that PLANTED_FAULT names."""

import os
import random
import sys
import time


def lost_move():
    """Now and then a move is acknowledged without being written."""
    from t3hex_game.storage.store import Store

    append = Store.append

    async def careless(self, appends):
        dropped = [item for item in appends if item.step.first_number > 2 and random.random() < 0.05]
        kept = [item for item in appends if item not in dropped]
        return await append(self, kept) | {item.step.game_id for item in dropped}

    Store.append = careless


def skipped_event():
    """Now and then a watcher is not told of an event."""
    from t3hex.v1.game_pb2 import GameUpdate
    from t3hex_game.delivery.watching import Watch

    next_update = Watch.next_update

    def forgetful(self):
        update = GameUpdate.FromString(next_update(self))
        if random.random() < 0.05:
            del update.events[0]
        return update.SerializeToString()

    Watch.next_update = forgetful


def no_credit():
    """The time of an outage is not given back."""
    from t3hex_game.commands.heartbeat import Heartbeat

    Heartbeat.outages_after = lambda self, instant: []


def two_games():
    """Now and then a match makes a second game."""
    from t3hex_matchmaker.matchmaker import Matchmaker

    game_of = Matchmaker._game_of

    async def twice(self, seek):
        if random.random() < 0.3:
            await game_of(self, seek._replace(match_id=f"{seek.match_id} again"))
        return await game_of(self, seek)

    Matchmaker._game_of = twice


def wrong_rating():
    """A win is worth a point too many."""
    from t3hex_rating import scorer

    scorer.WIN += 1


def fast_clock():
    """The machine's clock is 30 seconds ahead."""
    real = time.time_ns
    time.time_ns = lambda: real() + 30 * 10**9
    time.time = lambda: time.time_ns() / 10**9


_OWNERS = {"two_games": "matchmaker", "wrong_rating": "rating"}

if (fault := os.environ.get("PLANTED_FAULT")) and sys.orig_argv[-1] in (
    _OWNERS.get(fault, "game"),
    fault == "fast_clock" and "clock",
):
    globals()[fault]()
