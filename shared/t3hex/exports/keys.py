"""Reads and writes a file of public keys, one on each line."""

import json
from collections.abc import Iterable

from t3hex.exports.lines import read_each
from t3hex.log.seals import PublicKey


def write_keys(keys: Iterable[PublicKey]) -> str:
    return "".join(json.dumps({"key_id": key.key_id, "ed25519": key.raw.hex()}) + "\n" for key in keys)


def read_keys(data: bytes) -> list[PublicKey]:
    """Ignores the ids in the file: a key's id is derived from the key."""
    return read_each(data, "public key", lambda fields: PublicKey(bytes.fromhex(fields["ed25519"])))
