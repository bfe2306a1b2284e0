"""Put on a service's PYTHONPATH, this gives it the fault that PLANTED_FAULT names."""

import asyncio
import os
import random
import sys
import time
from functools import partial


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
    from t3hex_game.storage.cache import CachedGame

    updates_from = CachedGame.updates_from

    def forgetful(self, number):
        for update in updates_from(self, number):
            if random.random() < 0.05:
                update.events[0] = b""
            yield update

    CachedGame.updates_from = forgetful


def no_credit():
    """The time of an outage is not given back."""
    from t3hex_game.commands.referee import Referee

    Referee._time_owed = lambda *_: ()


def blind_to_gateways():
    """A replica takes its own port as proof that moves can get in."""
    from t3hex_game.commands.paths import Paths

    Paths.proven = lambda self: self.own.proven


def blind_to_proxy():
    """A gateway does not try its public addresses."""
    from t3hex_gateway import heartbeats

    heartbeats.grpc_probe = heartbeats.web_probe = lambda _: partial(asyncio.sleep, 0, True)


def blind_to_account():
    """A gateway sends heartbeats while no token can be renewed."""
    from t3hex_gateway import heartbeats

    heartbeats._ACCOUNT_SILENT_MS = 10**9


def blind_to_disk():
    """The heartbeat goes on while moves cannot be stored."""
    from t3hex_game.commands.heartbeat import Heartbeat

    Heartbeat.note_failure = lambda self: None


def blind_to_game_stalls():
    """A move counts from when `game` reads it, however long it was held up."""
    from t3hex_game.commands import heartbeat
    from t3hex_game.commands.paths import Path

    Path.stalled_ms = lambda self: 0
    heartbeat._HEARTBEAT = heartbeat._HEARTBEAT.replace(str(heartbeat.LONGEST_GAP_MS), "3000")
    heartbeat.LONGEST_GAP_MS = 3000


blind_to_gateway_stalls = blind_to_game_stalls


def two_games():
    """Now and then a match makes a second game."""
    from t3hex_matchmaker.games import Games

    start = Games.start

    async def twice(self, match):
        if random.random() < 0.3:
            await start(self, match._replace(match_id=f"{match.match_id} again"))
        return await start(self, match)

    Games.start = twice


def wrong_rating():
    """A win is worth a point too many."""
    from t3hex_rating import scorer

    scorer.WIN += 1


def overloaded():
    """It always says that it is too busy for new games."""
    from t3hex_runtime.limits.admission import Admission

    Admission.overloaded = lambda self: True


def fast_clock():
    """The machine's clock is 30 seconds ahead."""
    real = time.time_ns
    time.time_ns = lambda: real() + 30 * 10**9
    time.time = lambda: time.time_ns() / 10**9


_OWNERS = {
    "two_games": "matchmaker",
    "wrong_rating": "rating",
    "blind_to_proxy": "gateway",
    "blind_to_account": "gateway",
}

if (fault := os.environ.get("PLANTED_FAULT")) and sys.orig_argv[-1] in (
    _OWNERS.get(fault, "game"),
    fault == "fast_clock" and "clock",
):
    globals()[fault]()
