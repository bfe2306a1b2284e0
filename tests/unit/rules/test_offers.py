"""Offers decide which games may start, and nothing about games that were played."""

import random

import pytest

from t3hex import DICE, T3
from t3hex.analysis.scope import require_in_scope
from t3hex.audit import Finding, audit_log
from t3hex.exports.keys import write_keys
from t3hex.exports.logs import write_log
from t3hex.log.game_log import GameLog
from t3hex.rules import Offer
from t3hex.setups import Setup, asked_setup
from tests.auditor.verifier import SEALED, verify
from tests.support.calls import refused
from tests.support.games import GAME_ID, KEY, MINUTE, LocalGame


@pytest.mark.parametrize("variant", [T3, DICE], ids=repr)
@pytest.mark.parametrize(("size", "rated"), [(7, False), (7, True), (5, False), (6, True)])
def test_a_log_is_sound_and_replays_whatever_is_on_offer_today(monkeypatch, variant, size, rated):
    log = LocalGame(variant, size=size, rated=rated).play_out(random.Random(size)).log
    monkeypatch.setattr(variant, "offers", (Offer(9, (MINUTE,), (MINUTE,), rated=False),))
    assert audit_log(GAME_ID, log.entries, [KEY.public]).finding is Finding.SOUND
    assert verify(write_log(log.entries), write_keys([KEY.public]), "")[0] == SEALED
    assert GameLog(GAME_ID, log.entries).state == log.state


def test_zen_still_reviews_a_board_that_is_no_longer_on_offer(monkeypatch):
    monkeypatch.setattr(DICE, "offers", (Offer(9, (MINUTE,), (MINUTE,), rated=False),))
    require_in_scope(DICE, 7)
    with refused("BOARD_NOT_OFFERED", "not 9 × 9"):
        require_in_scope(DICE, 9)


@pytest.mark.parametrize("against_zen", [False, True])
def test_rule_19_a_new_game_of_dice_hex_is_refused_on_another_board(against_zen):
    with refused("BOARD_NOT_OFFERED", "7 × 7, not 5 × 5"):
        Setup.offered(asked_setup("dice", 5, None), against_zen=against_zen)


def test_a_board_with_one_kind_of_opponent_names_that_kind_when_it_refuses_the_other():
    with refused("BOARD_NOT_OFFERED", "only against Zen"):
        Offer(5, person_banks=(), zen_banks=(None,), rated=False).bank(None, against_zen=False)
    with refused("BOARD_NOT_OFFERED", "only between people"):
        Offer(5, person_banks=(MINUTE,), zen_banks=(), rated=False).bank(None, against_zen=True)
