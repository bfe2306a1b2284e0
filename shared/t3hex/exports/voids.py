"""A void ruling as a signed statement, which is also its line in an export."""

import base64
import hashlib
from typing import Any

from t3hex.exports.statements import signed_line, statement_of
from t3hex.log.seals import STATEMENT
from t3hex.times import instant, timestamp
from t3hex.v1.events_pb2 import Seal, VoidRuling

KIND = "void"


def signed_bytes(ruling: VoidRuling) -> bytes:
    return STATEMENT + statement_of(_fields(ruling)).encode()


def void_hash(ruling: VoidRuling) -> bytes:
    """What stands for the ruling in a manifest or a checkpoint."""
    return hashlib.sha256(signed_bytes(ruling)).digest()


def write_void(ruling: VoidRuling) -> str:
    return signed_line(_fields(ruling), ruling.seal)


def void_in(fields: dict[str, Any]) -> VoidRuling | None:
    """Reads a line's fields. Returns None unless they are exactly those of a ruling."""
    try:
        ruling = VoidRuling(
            game_id=fields["game_id"],
            last_hash=bytes.fromhex(fields["last_hash"]),
            time=timestamp(fields["time_ms"]),
            reason=fields["reason"],
            seal=Seal(
                key_id=fields["key_id"], signature=base64.b64decode(fields["signature"], validate=True)
            ),
        )
    except (KeyError, TypeError, ValueError):
        return None
    return ruling if statement_of(fields) == statement_of(_fields(ruling)) else None


def _fields(ruling: VoidRuling) -> dict[str, Any]:
    return {
        KIND: 1,
        "game_id": ruling.game_id,
        "last_hash": ruling.last_hash.hex(),
        "time_ms": instant(ruling.time),
        "reason": ruling.reason,
    }
