"""The ids of games, players and seeks: 80 bits written as 16 letters and digits."""

import base64
import hashlib
import re

from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import Zen

_ID = re.compile(r"[a-z2-7]{16}")


def derive_id(*parts: str) -> str:
    """Derives an id from its parts, so that a retried call finds what its first attempt created."""
    digest = hashlib.sha256("\0".join(parts).encode()).digest()
    return base64.b32encode(digest[:10]).decode().lower()


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def checked_id(text: str, kind: str) -> str:
    if not is_id(text):
        raise Refusal(
            Reason.BAD_ID, f"{quoted(text)} is not a {kind} id: an id is 16 characters from a-z and 2-7."
        )
    return text


def checked_player_id(text: str) -> str:
    return text if Zen.of(text) else checked_id(text, "player")
