"""Turns a file's bytes into text. Every reader of a user's file goes through here."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_SGF_CHARSET = re.compile(rb"(?<![A-Z])CA\[([\w-]{1,20})\]")
# Python also has codecs that are not character sets, such as unicode-escape.
_LEGACY = ("iso8859", "cp125", "cp866", "cp9", "koi8", "mac", "gb", "big5", "shift_jis", "euc")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Offered Windows-1252, chardet picks it for UTF-8 with one stray byte. So it is applied to the bad bytes alone.
codecs.register_error("t3hex.windows-1252", _as_windows_1252)


def decode_chunks(chunks: Iterable[bytes]) -> Iterator[str]:
    """Decodes a stream, in the encoding that its first chunk shows."""
    import chardet  # Slow to load, and most clients read no file.

    chunks = iter(chunks)
    head = next(chunks, b"")
    encoding = chardet.detect(head, include_encodings=_UNICODE, no_match_encoding=None)["encoding"]
    return codecs.iterdecode(chain([head], chunks), encoding or "utf-8", "t3hex.windows-1252")


def decode_text(data: bytes) -> str:
    """Decodes a file. SGF's `CA` applies unless the file is valid UTF-8, as it is when an editor has converted it."""
    if (stated := _SGF_CHARSET.search(data)) and data.decode(errors="ignore").encode() != data:
        with suppress(LookupError):
            if (charset := codecs.lookup(stated[1].decode()).name).startswith(_LEGACY):
                return tidy_text(data.decode(charset, "replace"))
    return tidy_text("".join(decode_chunks([data])))


def tidy_text(text: str) -> str:
    """Removes the byte-order mark, and ends every line with `\\n`."""
    # Windows doubles the CR when CRLF is written to a file in text mode.
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
