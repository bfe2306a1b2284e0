"""Text survives however it was saved."""

import subprocess
import sys

import pytest

from t3hex.records import read_records
from t3hex.records.decoding import decode_chunks, decode_text

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
WESTERN = [("Zoë", "Bob"), ("José", "Müller"), ("François", "Søren"), ("O\u2019Neil", "Åsa")]
OTHERS = [("Иван", "Пётр"), ("表", "碁"), ("Łukasz", "Dvořák")]
TEXT = ' {"name": "Zoë\u00a0\uff21 \u2028 碁 🎲", "move": "E5"}\t\n\n{"n": "\\r\\n"}\n'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_only_the_encoding_and_the_line_ends_change(encoding, line_end, mark):
    assert decode_text((mark + TEXT.replace("\n", line_end)).encode(encoding)) == TEXT


def test_text_that_is_not_unicode_is_taken_as_windows_1252():
    assert decode_text("Zoë, 5 €".encode("cp1252")) == "Zoë, 5 €"


def sgf(names, charset=None):
    stated = f"CA[{charset}]" if charset else ""
    return "(;FF[4]GM[11]{}SZ[3]PB[{}]PW[{}]C[nice];B[a1];W[b2])".format(stated, *names)


def assert_read(data, names):
    [record] = read_records(data)
    assert (record.names, record.position.moves) == (names, ("a1", "b2"))


@pytest.mark.parametrize("names", WESTERN + OTHERS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_a_unicode_file_gives_its_game_and_names(encoding, mark, names):
    assert_read((mark + sgf(names)).encode(encoding), names)


@pytest.mark.parametrize("names", WESTERN)
def test_a_windows_1252_file_gives_its_game_and_names(names):
    assert_read(sgf(names).encode("cp1252"), names)


@pytest.mark.parametrize(
    ("charset", "names"), list(zip(["KOI8-R", "Shift_JIS", "ISO-8859-2"], OTHERS, strict=True))
)
def test_sgf_is_read_in_the_character_set_that_it_states_unless_it_was_converted_to_unicode(charset, names):
    for encoding in (charset, *UNICODE):
        assert_read(sgf(names, charset).encode(encoding), names)


@pytest.mark.parametrize("charset", ["UTF-8", "UTF-16", "ASCII", "hex", "unicode-escape", "nonsense"])
def test_a_stated_character_set_that_cannot_be_meant_is_ignored(charset):
    assert_read(sgf(WESTERN[0], charset).encode("cp1252"), WESTERN[0])


@pytest.mark.parametrize("names", WESTERN + OTHERS)
@pytest.mark.parametrize("stray", [b"\x92", b"\xff", b"\xc3", b"\x81"])
def test_one_stray_byte_in_utf_8_does_not_garble_the_names(stray, names):
    data = sgf(names).encode()
    for damaged in (data.replace(b"nice", b"ni" + stray + b"ce"), data + stray, stray + data):
        assert_read(damaged, names)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_stray_last_byte_in_utf_16_does_not_garble_the_names(encoding, mark):
    assert_read((mark + sgf(WESTERN[0])).encode(encoding) + b"\n", WESTERN[0])


@pytest.mark.parametrize("encoding", UNICODE)
def test_a_character_may_straddle_two_chunks(encoding):
    data = (TEXT * 20).encode(encoding)
    chunks = [data[start : start + 101] for start in range(0, len(data), 101)]
    assert "".join(decode_chunks(chunks)) == TEXT * 20


def test_the_library_does_not_load_chardet_until_it_reads_a_file():
    code = "import sys, t3hex.client, t3hex.records; sys.exit('chardet' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_zeros_that_pad_a_file_do_not_make_it_wide():
    assert decode_text(b"b3 swap" + bytes(100)) == "b3 swap" + "\0" * 100
