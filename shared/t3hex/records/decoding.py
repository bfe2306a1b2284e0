"""From a file's bytes to text, however it was saved."""

import codecs
import re
from contextlib import suppress

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKED = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_SGF_CHARSET = re.compile(rb"(?<![A-Z])CA\[([\w-]{1,20})\]")
# Python also has codecs that are not character sets, such as unicode-escape.
_LEGACY = ("iso8859", "cp125", "cp866", "cp9", "koi8", "mac", "gb", "big5", "shift_jis", "euc")


def decode_text(data: bytes) -> str:
    """The text with no byte-order mark and with `\\n` ending its lines; nothing else is changed."""
    return tidy_text(data.decode(_encoding(data), "replace"))


def tidy_text(text: str) -> str:
    # Windows doubles the CR when CRLF is written to a file in text mode.
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for encoding in _MARKED:
        if data.startswith("\ufeff".encode(encoding)):
            return encoding
    if wide := _wide_encoding(data[:4096]):
        return wide
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    if declared := _SGF_CHARSET.search(data):
        with suppress(LookupError):
            if (name := codecs.lookup(declared[1].decode()).name).startswith(_LEGACY):
                return name
    return "cp1252"


def _wide_encoding(start: bytes) -> str | None:
    """Records are mostly ASCII, so the places of the zero bytes give the width and the byte order."""
    zeros = [start[place::4].count(0) for place in range(4)]
    most = len(start) / 8
    if zeros[1] > most and zeros[2] > most and abs(zeros[3] - zeros[0]) > most:
        return "utf-32-le" if zeros[3] > zeros[0] else "utf-32-be"
    odd_lead = zeros[1] + zeros[3] - zeros[0] - zeros[2]
    if abs(odd_lead) > max(most, 1):
        return "utf-16-le" if odd_lead > 0 else "utf-16-be"
    return None
