"""A command counts from its arrival at `game`, however long it then waits there."""

import asyncio
from types import SimpleNamespace

from t3hex.log.events import EndReason
from t3hex.v1.access_pb2 import ROLE_PLAYER
from t3hex.v1.game_pb2 import MakeMoveRequest, ResignRequest
from t3hex_game.commands.referee import Referee
from t3hex_game.delivery.publisher import Origin
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.shards import Shards
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.play.window import BatchWindow
from tests.support.games import FIRST, GAME_ID, KEY, PLAYERS, LocalGame

SOLDIERS = Caller(ROLE_PLAYER, PLAYERS[0])


class SlowReplica:
    """All that the referee waits for. Each wait takes a second, and the first begins at the deadline."""

    def __init__(self):
        self.game = LocalGame().play("a1", "b1")
        self.time = self.deadline = self.game.state.deadline(FIRST)
        self.proven, self.shards = self.time, Shards()

    async def carry_out(self, asked):
        seals, dice = SimpleNamespace(current=KEY), SimpleNamespace(secret_for=lambda *_: b"")
        cache, answers = GameCache(self, 1), asyncio.Queue()
        referee = Referee(cache, self, self, self, BatchWindow(), seals, dice)
        running = asyncio.gather(cache.run(), referee.run())
        referee.submit(GAME_ID, asked, SOLDIERS, lambda _, end: answers.put_nowait(end), Origin())
        await answers.get()
        running.cancel()
        await asyncio.wait([running])
        running.exception()

    def now(self):
        return self.time

    def outages_after(self, _):
        return []

    def publish(self, *_):
        pass

    async def require_recent(self):
        self.time += 1000

    async def tails(self, known):
        self.time += 1000
        return {GAME_ID: self.game.log.entries[known[GAME_ID] :]}

    async def append(self, appends):
        self.time += 1000
        self.game.log.add(appends[0].step)
        return {GAME_ID}


async def test_rule_11_a_move_that_arrives_in_time_is_not_made_late_by_the_server():
    replica = SlowReplica()
    await replica.carry_out(MakeMoveRequest(ply=3, move="c1"))
    assert (replica.game.state.next_ply, replica.game.state.time) == (4, replica.deadline)


async def test_a_resignation_that_arrives_in_time_does_not_become_a_loss_on_time():
    replica = SlowReplica()
    await replica.carry_out(ResignRequest())
    assert replica.game.state.outcome.reason is EndReason.RESIGN
