import json

import pytest

from t3hex.audit import Finding
from t3hex.audit.files import FileAudit
from t3hex.exports.keys import write_keys
from t3hex.exports.logs import write_log
from t3hex.exports.voids import signed_bytes, write_void
from t3hex.log.seals import PrivateKey
from t3hex.times import timestamp
from t3hex.v1.events_pb2 import VoidRuling
from tests.auditor.verifier import SEALED, UNSOUND, verify
from tests.support.calls import refused
from tests.support.games import KEY, SOLDIERS_WIN, LocalGame

GAME = LocalGame(rated=True).play(*SOLDIERS_WIN)


def ruling(game=GAME, key=KEY, **fields):
    usual = {"game_id": game.log.game_id, "last_hash": game.log.last_hash, "time": timestamp(game.now + 1)}
    void = VoidRuling(reason="Thrown by José", **usual | fields)
    void.seal.key_id, void.seal.signature = key.public.key_id, key.sign(signed_bytes(void))
    return void


def findings(text):
    [(_, verdict)] = FileAudit([text.encode()], [KEY.public])
    return verdict, verify(text, write_keys([KEY.public]))[0]


def test_a_ruling_follows_its_log_and_both_verifiers_accept_it():
    verdict, second = findings(write_log(GAME.log.entries, ruling()))
    assert (verdict.finding, verdict.void, second) == (Finding.SOUND, ruling(), SEALED)
    assert str(verdict).endswith("An operator has voided it: Thrown by José")


UNRATED, LIVE = LocalGame().play(*SOLDIERS_WIN), LocalGame(rated=True).play("a1")
LOG, LINE = write_log(GAME.log.entries), write_void(ruling())


@pytest.mark.parametrize(
    "text",
    [
        LOG + LINE.replace("Thrown", "Won"),
        LOG + LINE + LINE,
        LOG + json.dumps(json.loads(LINE) | {"more": 1}),
        LOG + json.dumps(json.loads(LINE) | {"time_ms": "soon"}),
        LOG + write_void(ruling(key=PrivateKey(bytes(32)))),
        LOG + write_void(ruling(last_hash=bytes(32))),
        LOG + write_void(ruling(time=timestamp(GAME.now - 1))),
        write_log(LIVE.log.entries, ruling(LIVE)),
    ],
    ids=range(8),
)
def test_a_false_ruling_fails_both_verifiers(text):
    verdict, second = findings(text)
    assert (verdict.finding, second) == (Finding.BROKEN, UNSOUND)
    assert "ruling" in verdict.why


def test_an_unrated_game_may_have_a_ruling_since_a_tournament_counts_it():
    verdict, second = findings(write_log(UNRATED.log.entries, ruling(UNRATED)))
    assert (verdict.finding, second) == (Finding.SOUND, SEALED)


def test_a_ruling_with_no_log_is_refused():
    with refused("BAD_RECORD", "line 1 follows no log"):
        findings(LINE)
