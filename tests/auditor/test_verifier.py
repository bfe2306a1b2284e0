import ast
import json
import random
from pathlib import Path

import pytest

from t3hex import DICE, Refusal
from t3hex.audit import Finding
from t3hex.audit.files import FileAudit
from t3hex.exports.keys import write_keys
from t3hex.exports.logs import write_log
from t3hex.log.commands import Abort
from t3hex.log.seals import PrivateKey
from t3hex.v1.game_pb2 import Receipt
from tests.auditor.specimens import ending, forgeries, good_games, opened, sealed
from tests.auditor.verifier import SEALED, UNSEALED, UNSOUND, verify
from tests.support.games import GAME_ID, KEY, LocalGame, longest_game, random_game

KEYS = write_keys([KEY.public])
GAMES = dict(good_games())
TEXT = write_log(GAMES["t3 resigned"].log.entries)
# The games open alike, so most have only their last event forged, and these as many as make them differ.
FORGED_EVENTS = {
    "t3 chain after a swap": 8,
    "t3 lost on its bank": 5,
    "t3 credited": 4,
    "dice in play": 6,
    "dice lost on time": 7,
    "dice on another board": 2,
}
VERDICTS = {Finding.BROKEN: UNSOUND, Finding.UNSEALED: UNSEALED, Finding.SOUND: SEALED}


def our_verdict(text, receipts):
    audit = FileAudit([text.encode()], [KEY.public], lambda _: receipts)
    try:
        findings = {verdict.finding for _, verdict in audit}
    except Refusal:
        return UNSOUND
    return next(verdict for finding, verdict in VERDICTS.items() if finding in findings)


def agreed(text, what="", receipts=()):
    """The verifier's verdict, which must be the audit's too."""
    lines = [{"game_id": r.game_id, "event_number": r.event_number, "hash": r.hash.hex()} for r in receipts]
    verdict, unmet = verify(text, KEYS, "\n".join(map(json.dumps, lines)))
    assert verdict == our_verdict(text, receipts), f"{unmet}: {' '.join(str(what).split())}"
    return verdict


@pytest.mark.parametrize("name", ["verifier", "referee", "wire"])
def test_the_verifier_imports_nothing_of_ours(name):
    nodes = list(ast.walk(ast.parse(Path(__file__).with_name(f"{name}.py").read_text())))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert modules
    assert [module for module in modules if module.startswith(("t3hex", "tests", "specimens"))] == []


@pytest.mark.parametrize("name", GAMES)
def test_both_accept_every_kind_of_event_and_ending(name):
    assert agreed(write_log(GAMES[name].log.entries)) == (UNSEALED if "in play" in name else SEALED)


def test_both_accept_random_games_in_one_file():
    games = [
        random_game(seed, game_id=letter * 16) for seed, letter in enumerate("abcdefghijklmnopqrstuvwxyz")
    ]
    assert any(len(roll) > 1 for game in games for roll in game.state.position.rolls)
    assert agreed("".join(write_log(game.log.entries) for game in games)) == SEALED


def test_both_accept_a_game_on_every_board_that_people_play_and_the_longest_of_all():
    clocks = {"bank": 7_200_000, "move_limit": 7000}
    games = [LocalGame(size=size, **clocks).play_out(random.Random(size)) for size in range(5, 20)]
    for game in (*games, LocalGame(size=19, **clocks).play(*longest_game(19))):
        assert agreed(write_log(game.log.entries)) == SEALED


@pytest.mark.parametrize("name", GAMES)
def test_both_judge_alike_what_a_holder_of_the_key_forges(name):
    verdicts = [agreed(text, what) for what, text in forgeries(GAMES[name], FORGED_EVENTS.get(name, 1))]
    assert verdicts.count(UNSOUND) > len(verdicts) / 2


def test_both_refuse_a_secret_of_another_length():
    assert agreed(write_log(ending(opened(DICE, secret=b"short"), Abort()).log.entries)) == UNSOUND


@pytest.mark.parametrize(
    ("suffix", "verdict"),
    [
        pytest.param(b"\x78\x01", UNSEALED, id="an unknown integer"),
        pytest.param(b"\x7a\x02hi", UNSEALED, id="an unknown string"),
        pytest.param(b"\x7b\x08\x01\x7c", UNSEALED, id="an unknown group"),
        pytest.param(b"\x10\x01", UNSEALED, id="the number again"),
        pytest.param(b"\x22\x02\x18\x08", UNSEALED, id="a second size"),
        pytest.param(b"\x22\x02\x18\x01", UNSOUND, id="a second size that is too small"),
        pytest.param(b"\x2a\x00", UNSOUND, id="a second kind"),
        pytest.param(b"\x7a\x05hi", UNSOUND, id="half a field"),
        pytest.param(b"\x00\x00", UNSOUND, id="field zero"),
    ],
)
def test_both_decode_bytes_as_protobuf_does(suffix, verdict):
    assert agreed(sealed([(LocalGame().log.entries[0].event + suffix, False)])) == verdict


def test_both_refuse_a_line_with_any_field_changed_added_or_left_out():
    lines = [json.loads(line) for line in TEXT.splitlines()]
    for at, line in enumerate(lines):
        edits = [
            line | {"note": "forced"},
            line | {"key_id": "0" * 16},
            line | {"hash": line["hash"].upper()},
        ]
        edits += [{name: line[name] for name in line if name != left_out} for left_out in line]
        edits += [line | {name: value} for name, value in lines[at - 1].items() if line.get(name) != value]
        edits += [line | {"bytes": line["bytes"] + "="}, line | {"number": float(line["number"])}]
        for edit in edits:
            text = "\n".join(map(json.dumps, [*lines[:at], edit, *lines[at + 1 :]]))
            assert agreed(text, edit) == UNSOUND


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("", id="empty"),
        pytest.param(TEXT[:-20], id="cut within a line"),
        pytest.param(TEXT + TEXT, id="one game twice"),
        pytest.param(TEXT.replace('"move": "b1"', '"move": "c4", "move": "b1"'), id="a name twice"),
        pytest.param(TEXT.replace('=="}', '==="}'), id="a signature spelt otherwise"),
        pytest.param(
            write_log(ending(LocalGame(key=PrivateKey(bytes(32))), Abort()).log.entries), id="another key"
        ),
        pytest.param(
            write_log(
                entry._replace(signature=entry.signature[::-1]) for entry in GAMES["t3 resigned"].log.entries
            ),
            id="a false signature",
        ),
    ],
)
def test_both_refuse_a_spoilt_file(text):
    assert agreed(text) == UNSOUND


def test_only_a_receipt_shows_either_that_a_log_was_played_again_or_cut_off():
    entries = GAMES["t3 resigned"].log.entries
    receipts = [Receipt(game_id=GAME_ID, event_number=4, hash=entries[3].hash)]
    replayed = write_log(ending(LocalGame().play("a1", "b1", "d1"), Abort()).log.entries)
    cut_off = write_log(entries[:3])
    assert [agreed(text) for text in (TEXT, replayed, cut_off)] == [SEALED, SEALED, UNSEALED]
    assert [agreed(text, receipts=receipts) for text in (TEXT, replayed, cut_off)] == [
        SEALED,
        UNSOUND,
        UNSOUND,
    ]
