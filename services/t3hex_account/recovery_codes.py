"""Recovery codes, which replace a forgotten password. Each is 100 random bits, so a fast hash is enough."""

import base64
import hashlib
import hmac
import re
import textwrap

# The alphabet has no 0, 1 or 8, so those can only be misread letters.
_MISREAD = str.maketrans("018", "OIB")


def recovery_code(key: bytes, player_id: str, request_id: str) -> str:
    """It is derived from the request's id, so that a retry gets the same one."""
    digest = hmac.digest(key, f"recovery code\0{player_id}\0{request_id}".encode(), "sha256")
    return "-".join(textwrap.wrap(base64.b32encode(digest).decode()[:20], 5))


def recovery_hash(code: str) -> bytes:
    return hashlib.sha256(re.sub(r"\W", "", code).upper().translate(_MISREAD).encode()).digest()
