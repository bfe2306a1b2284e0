"""How far a gateway's heartbeats prove that moves have arrived."""

import math

import pytest

from t3hex_game.commands import paths
from t3hex_game.commands.paths import Path, Paths


class Replica(Paths):
    """Its gateways' clocks are a million milliseconds ahead of its own."""

    now = 0

    def after(self, ms, *gateways, held_up=0):
        self.now += ms
        self.own.proven = self.now
        for gateway in gateways:
            self.on_heartbeat(gateway, 1_000_000 + self.now - held_up)
        return self.proven()


@pytest.fixture
def replica(monkeypatch):
    monkeypatch.setattr(paths, "ticks", lambda: found.now)
    found = Replica()
    return found


def test_nothing_is_proven_while_no_gateway_is_heard(replica):
    assert replica.after(100) == -math.inf
    assert replica.after(100, Path()) == 200
    assert replica.after(60_000) == -math.inf


def test_a_heartbeat_that_was_held_up_proves_only_the_time_at_which_it_was_sent(replica):
    replica.after(0, gateway := Path())
    assert replica.after(140, gateway, held_up=40) == pytest.approx(100, abs=1)
    assert gateway.stalled_ms() == 0


def test_after_a_stall_the_moves_behind_the_first_heartbeat_still_count_as_held_up(replica):
    replica.after(0, gateway := Path())
    assert (replica.after(700, gateway), gateway.stalled_ms()) == (0, 700)
    assert (replica.after(100, gateway), gateway.stalled_ms()) == (800, 0)


@pytest.mark.parametrize(("closed", "patience"), [(False, 10_000), (True, 1_500)])
def test_a_gateway_that_has_gone_holds_the_proof_back_only_until_its_clients_could_use_another(
    replica, closed, patience
):
    replica.after(0, gone := Path(), other := Path())
    if closed:
        gone.close()
    assert {replica.after(100, other) for _ in range(patience // 100)} == {0}
    assert replica.after(100, other) == patience + 100
