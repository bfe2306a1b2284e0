"""Text survives however it was saved."""

import pytest

from t3hex.records import read_records
from t3hex.records.decoding import decode_text

TEXT = ' {"name": "Zoë\u00a0\uff21 \u2028 碁 🎲", "move": "E5"}\t\n\n{"n": "\\r\\n"}\n'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_only_the_encoding_and_the_line_ends_change(encoding, line_end, mark):
    assert decode_text((mark + TEXT.replace("\n", line_end)).encode(encoding)) == TEXT


def test_text_that_is_not_unicode_is_taken_as_windows_1252():
    assert decode_text("Zoë, 5 €".encode("cp1252")) == "Zoë, 5 €"


@pytest.mark.parametrize(("charset", "name"), [("KOI8-R", "Иван"), ("Shift_JIS", "表")])
def test_sgf_may_name_its_character_set(charset, name):
    [record] = read_records(f"(;GM[11]CA[{charset}]SZ[3]PB[{name}])".encode(charset))
    assert record.names[0] == name


@pytest.mark.parametrize("charset", ["hex", "unicode-escape", "UTF-16", "nonsense"])
def test_a_character_set_that_cannot_be_meant_is_ignored(charset):
    text = f"CA[{charset}] Zoë \\x41"
    assert decode_text(text.encode("cp1252")) == text


def test_zeros_that_pad_a_file_do_not_make_it_wide():
    assert decode_text(b"b3 swap" + bytes(100)) == "b3 swap" + "\0" * 100
