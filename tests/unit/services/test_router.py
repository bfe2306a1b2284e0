"""Which replica a command goes to, as replicas come and go."""

from collections import Counter
from unittest.mock import Mock

import pytest

from t3hex.ids import derive_id
from t3hex.refusals import Refusal
from t3hex.v1.batch_pb2 import Answer, Command, EncodedUpdate, ExchangeResponse
from t3hex_runtime.play.router import Replica, Router

GAMES = [derive_id(str(number)) for number in range(4000)]


class Replicas:
    def __init__(self, *names):
        self.router, self.sent, self.answers, self.named = Router(), [], [], {}
        for name in names:
            self.add(name)

    def add(self, name):
        self.named[name] = Replica(name, lambda command: self.sent.append((name, command)))
        self.router.add(self.named[name])
        self.hear(name)

    def hear(self, name, ready=True, **fields):
        self.router.receive(self.named[name], ExchangeResponse(ready=ready, **fields))

    def send(self, game_id):
        self.router.send(game_id, Command(claim_timeout=game_id), self.answers.append)
        return self.sent[-1][0]

    def home(self, game_id):
        name = self.send(game_id)
        self.hear(name, self.named[name].ready, answers=[Answer(id=self.sent[-1][1].id)])
        return name

    def game_that_moves_to(self, name):
        later = Replicas(*self.named, name)
        return next(game_id for game_id in GAMES if later.home(game_id) == name)


def test_every_router_picks_the_same_home_and_the_games_are_shared_out_evenly():
    one, other = Replicas("a", "b", "c", "d"), Replicas("d", "b", "a", "c")
    homes = list(map(one.home, GAMES))
    assert homes == list(map(other.home, GAMES))
    assert all(800 < count < 1200 for count in Counter(homes).values())


def test_a_replica_that_joins_takes_only_its_own_share():
    replicas = Replicas("a", "b", "c")
    before = list(map(replicas.home, GAMES))
    replicas.add("d")
    assert {new for old, new in zip(before, map(replicas.home, GAMES), strict=True) if old != new} == {"d"}


def test_a_game_stays_with_its_old_home_until_that_has_answered_so_its_commands_keep_their_order():
    replicas = Replicas("a")
    game_id = replicas.game_that_moves_to("b")
    replicas.send(game_id)
    replicas.add("b")
    assert replicas.send(game_id) == "a"
    replicas.hear("a", answers=[Answer(id=command.id) for _, command in replicas.sent])
    assert replicas.send(game_id) == "b"


def test_what_a_lost_replica_had_not_answered_goes_to_the_next_in_order_and_its_watchers_resume():
    replicas, watcher = Replicas("a", "b"), Mock()
    game_id = next(game_id for game_id in GAMES if replicas.home(game_id) == "a")
    replicas.sent.clear()
    replicas.router.add_watcher(game_id, watcher)
    replicas.send(game_id), replicas.send(game_id)
    replicas.router.remove(replicas.named["a"])
    assert replicas.sent[2:] == [("b", command) for _, command in replicas.sent[:2]]
    watcher.on_missed_updates.assert_called_once()


def test_when_the_last_replica_goes_every_command_is_refused_at_once():
    replicas = Replicas("a")
    replicas.send(GAMES[0])
    replicas.router.remove(replicas.named["a"])
    assert [answer.refused.reason for answer in replicas.answers] == ["UNAVAILABLE"]
    with pytest.raises(Refusal, match="cannot reach"):
        replicas.send(GAMES[0])


def test_a_replica_that_cannot_commit_is_no_games_home_unless_none_can():
    replicas = Replicas("a", "b")
    replicas.hear("a", ready=False)
    assert (set(map(replicas.home, GAMES[:50])), replicas.router.ready) == ({"b"}, True)
    replicas.hear("b", ready=False)
    assert (set(map(replicas.home, GAMES[:50])), replicas.router.ready) == ({"a", "b"}, False)


def test_an_update_reaches_every_watcher_and_one_that_nobody_wants_ends_the_subscription():
    replicas, watchers = Replicas("a"), [Mock(), Mock()]
    for watcher in watchers:
        replicas.router.add_watcher(GAMES[0], watcher)
    replicas.hear("a", updates=[EncodedUpdate(game_id=game_id) for game_id in GAMES[:2]])
    assert [watcher.on_update.call_count for watcher in watchers] == [1, 1]
    assert replicas.sent == [("a", Command(unsubscribe=GAMES[1]))]
