import json
from itertools import repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from t3hex import Refusal
from t3hex.audit import Finding
from t3hex.audit.files import FileAudit
from t3hex.exports.keys import read_keys, write_keys
from t3hex.exports.logs import looks_like_log, write_log
from t3hex.exports.manifests import PROMISE, Manifest
from t3hex.exports.statements import signed_line, statement_of
from t3hex.log.seals import STATEMENT
from t3hex.v1.events_pb2 import Seal
from tests.support.calls import refused
from tests.support.games import KEY, SOLDIERS_WIN, T3RMINATORS_WIN, LocalGame, random_game

TEXT = write_log(LocalGame().play(*T3RMINATORS_WIN).log.entries)


def verdicts(data, chunk=1 << 16):
    data = data.encode() if isinstance(data, str) else data
    chunks = [data[start : start + chunk] for start in range(0, len(data), chunk)]
    return [verdict for _, verdict in FileAudit(chunks, [KEY.public])]


def test_an_exported_log_is_one_readable_event_a_line():
    lines = [json.loads(line) for line in TEXT.splitlines()]
    assert [line["number"] for line in lines] == list(range(1, 15))
    assert [line["moved"]["move"] for line in lines[1:-1]] == T3RMINATORS_WIN


@given(st.lists(st.integers(), min_size=1, max_size=3), st.integers(50, 5000))
def test_any_games_in_one_file_come_back_as_they_were(seeds, chunk):
    logs = [random_game(seed, game_id="efg"[n] * 16).log for n, seed in enumerate(seeds)]
    found = verdicts("".join(write_log(log.entries) for log in logs), chunk)
    assert [(verdict.game_id, verdict.state) for verdict in found] == [
        (log.game_id, log.state) for log in logs
    ]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("utf-16-be"),
        ("\n" + TEXT.replace("\n", "  \n\n\t")).encode(),
        ("Partie gegen Zoë\n\n" + TEXT).encode("cp1252"),
        TEXT.rstrip().encode(),
        f"```json\n{TEXT}```".encode(),
    ],
    ids=range(9),
)
def test_a_log_verifies_however_it_has_been_saved(data):
    assert looks_like_log(data)
    assert [verdict.finding for verdict in verdicts(data)] == [Finding.SOUND]


@pytest.mark.parametrize(
    ("old", "new", "number"),
    [
        ('"move": "c3"', '"move": "c4"', 7),
        ('"move": "c3"', '"move": "c4", "move": "c3"', 7),
        ('"number": 1,', '"number": true,', 1),
        ('"number": 5,', '"number": 5, "note": "forced",', 5),
        ('"number": 5,', "", 5),
        ('"number": 5,', "}", 5),
        ('"winner": "SIDE_LEFT_RIGHT"', '"winner": "SIDE_TOP_BOTTOM"', 14),
        ('"size": 6', '"size": 8', 1),
    ],
)
def test_an_edit_to_a_readable_field_is_caught(old, new, number):
    assert old in TEXT
    [verdict] = verdicts(TEXT.replace(old, new))
    assert (verdict.finding, verdict.event_number) == (Finding.BROKEN, number)


@given(
    st.integers(0, len(TEXT) - 1), st.integers(0, 40), st.text(max_size=5) | st.sampled_from('{}[]",:\n0aZ=')
)
def test_a_mangled_log_is_sound_only_if_it_still_says_the_same(start, length, inserted):
    mangled = TEXT[:start] + inserted + TEXT[start + length :]
    try:
        found = verdicts(mangled.encode(errors="replace"))
    except Refusal:
        return
    if all(verdict.finding is Finding.SOUND for verdict in found):
        assert "".join(TEXT.split()) in "".join(mangled.split())


def test_a_log_that_has_been_indented_is_known_for_a_log_and_refused():
    indented = "\n".join(json.dumps(json.loads(line), indent=2) for line in TEXT.splitlines())
    assert looks_like_log(indented.encode())
    with refused("BAD_RECORD", "one whole event on each line"):
        verdicts(indented)


def test_a_line_made_to_look_like_a_title_is_not_passed_over():
    assert verdicts("\u200b" + TEXT.splitlines()[3] + "\n" + TEXT)[0].finding is Finding.BROKEN


def test_endless_input_is_refused_without_being_read_to_its_end():
    with refused("BAD_RECORD", "1 MiB"):
        list(FileAudit(repeat(bytes(1 << 16)), []))


def test_a_stray_first_event_is_blamed_and_not_the_rest():
    stray = write_log(LocalGame(game_id="d" * 16).log.entries)
    [verdict] = verdicts(stray + TEXT.split("\n", 1)[1])
    assert (verdict.event_number, "another game" in verdict.why) == (1, True)


@pytest.mark.parametrize("data", ["", "c3 d4", '{"a": 1}\n', '{"a":' * 100_000])
def test_a_file_that_is_no_log_is_refused(data):
    with refused("BAD_RECORD", "not an exported log"):
        verdicts(data)


@pytest.mark.parametrize("data", ["{" + " x" * 600_000, TEXT * 400], ids=["one line", "many lines"])
def test_a_game_over_1_mib_is_refused(data):
    with refused("BAD_RECORD", "1 MiB"):
        verdicts(data)


def bulk_export():
    manifest, lines = Manifest(), [json.dumps(PROMISE) + "\n"]
    for letter, moves in zip("efg", (SOLDIERS_WIN, SOLDIERS_WIN, SOLDIERS_WIN[:4]), strict=True):
        manifest.add(entries := LocalGame(game_id=letter * 16).play(*moves).log.entries)
        lines += write_log(entries).splitlines(keepends=True)
    signature = KEY.sign(STATEMENT + statement_of(manifest.fields()).encode())
    return [*lines, signed_line(manifest.fields(), Seal(key_id=KEY.public.key_id, signature=signature))]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda lines: lines, None),
        (lambda lines: lines[:14], "cut off"),
        (lambda lines: lines[:1] + lines[14:], "3 games"),
        (lambda lines: lines[:10] + lines[14:], "cut short"),
        (lambda lines: [*lines[:1], *lines[14:-1], lines[-1].replace('"games": 3', '"games": 2')], "false"),
    ],
)
def test_the_manifest_shows_whether_a_bulk_export_is_whole(change, fault):
    audit = FileAudit(["".join(change(bulk_export())).encode()], [KEY.public])
    assert Finding.BROKEN not in [verdict.finding for _, verdict in audit]
    assert audit.manifest_verified == (fault is None)
    assert audit.manifest_fault is None if fault is None else fault in audit.manifest_fault


def test_keys_come_back_from_their_file_and_a_bad_line_is_named():
    text = write_keys([KEY.public])
    assert [key.raw for key in read_keys(f"Our keys\r\n{text}".encode("utf-16"))] == [KEY.public.raw]
    with refused("BAD_RECORD", "Line 2 is not a public key: it lacks a field, or has a bad value"):
        read_keys(f'{text}{{"ed25519": "00"}}'.encode())
    with refused("BAD_RECORD", "Line 1 is not a public key: it must be one JSON object"):
        read_keys(f"[{text.strip()}]".encode())
