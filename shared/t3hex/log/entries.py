"""An event as it is stored: its exact bytes, chained by hash, with a seal on the last."""

import hashlib
from typing import NamedTuple

from t3hex.v1 import events_pb2 as pb

NO_HASH = bytes(32)


class Entry(NamedTuple):
    event: bytes
    hash: bytes
    key_id: str = ""
    signature: bytes = b""

    @staticmethod
    def of(message: pb.LogEntry) -> "Entry":
        return Entry(message.event, message.hash, message.seal.key_id, message.seal.signature)

    def message(self) -> pb.LogEntry:
        seal = pb.Seal(key_id=self.key_id, signature=self.signature) if self.key_id else None
        return pb.LogEntry(event=self.event, hash=self.hash, seal=seal)


def chained(previous_hash: bytes, event: bytes) -> bytes:
    return hashlib.sha256(previous_hash + event).digest()
