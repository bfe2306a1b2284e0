"""A command counts from its arrival at `game`, however long it then waits there."""

from types import SimpleNamespace

from t3hex.log.events import EndReason
from t3hex.v1.access_pb2 import ROLE_PLAYER
from t3hex_game.commands.referee import Referee
from t3hex_game.storage.cache import GameCache
from t3hex_runtime.auth.callers import Caller
from tests.support.games import FIRST, GAME_ID, KEY, MINUTE, PLAYERS, LocalGame

SOLDIERS = Caller(ROLE_PLAYER, PLAYERS[0])


class SlowReplica:
    """All that the referee waits for. Each wait takes a second, and the first begins at the deadline."""

    def __init__(self):
        self.game = LocalGame().play("a1", "b1")
        self.time = self.deadline = self.game.state.deadline(FIRST)
        seals, dice = SimpleNamespace(current=KEY), SimpleNamespace(secret_for=lambda *_: b"")
        self.referee = Referee(GameCache(self, 1), self, self, seals, dice, MINUTE)

    def now(self):
        return self.time

    def outages_after(self, _):
        return []

    async def require_recent(self):
        self.time += 1000

    async def tails(self, known):
        self.time += 1000
        return {GAME_ID: self.game.log.entries[known[GAME_ID] :]}

    async def append(self, cached, step):
        self.time += 1000
        self.game.log.add(step)
        cached.add(step)
        return True


async def test_rule_11_a_move_that_arrives_in_time_is_not_made_late_by_the_server():
    replica = SlowReplica()
    await replica.referee.move(SOLDIERS, GAME_ID, 3, "c1")
    assert (replica.game.state.next_ply, replica.game.state.time) == (4, replica.deadline)


async def test_a_resignation_that_arrives_in_time_does_not_become_a_loss_on_time():
    replica = SlowReplica()
    await replica.referee.resign(SOLDIERS, GAME_ID)
    assert replica.game.state.outcome.reason is EndReason.RESIGN
