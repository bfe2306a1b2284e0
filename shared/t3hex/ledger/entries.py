"""The ledger's entries. Each is a line of text, with no line end."""

import re
from typing import NamedTuple

START, SEAL, VOID, KEY, RESTORE = "start", "seal", "void", "key", "restore"

_ENTRY = re.compile(r"([a-z]+) ([!-~]+) (-?[0-9]{1,18}) (.*)")


class LedgerEntry(NamedTuple):
    """What `subject` and `detail` hold depends on the kind.

    For a game's start, seal or void they are its id, and the hash of that event or ruling in hex. For a key they
    are the public key in hex, and its use. For a restore they are how many entries it kept, and the reason.
    """

    kind: str
    subject: str
    time: int
    detail: str

    @staticmethod
    def read(data: bytes) -> "LedgerEntry":
        """An entry that cannot be read has an empty kind."""
        match = _ENTRY.fullmatch(data.decode(errors="replace"))
        return (
            LedgerEntry(match[1], match[2], int(match[3]), match[4]) if match else LedgerEntry("", "", 0, "")
        )

    def __bytes__(self) -> bytes:
        return " ".join(map(str, self)).encode()
