"""A signed line of JSON, such as a checkpoint or a manifest."""

import base64
import json
from collections.abc import Iterable
from typing import Any

from t3hex.log.seals import STATEMENT, PublicKey, require_signed
from t3hex.refusals import Reason, Refusal
from t3hex.v1.events_pb2 import Seal


def statement_of(fields: dict[str, Any]) -> str:
    """Returns the canonical JSON that the signature covers."""
    unsigned = {name: value for name, value in fields.items() if name not in ("key_id", "signature")}
    return json.dumps(unsigned, sort_keys=True, separators=(",", ":"))


def signed_line(fields: dict[str, Any], seal: Seal) -> str:
    return (
        json.dumps({**fields, "key_id": seal.key_id, "signature": base64.b64encode(seal.signature).decode()})
        + "\n"
    )


def require_genuine(fields: dict[str, Any], keys: Iterable[PublicKey]) -> None:
    try:
        key_id, signature = str(fields["key_id"]), base64.b64decode(fields["signature"], validate=True)
    except (KeyError, TypeError, ValueError):
        raise Refusal(Reason.BAD_RECORD, "It has no readable signature.") from None
    require_signed(STATEMENT + statement_of(fields).encode(), key_id, signature, keys)
