"""An event as it is stored: its exact bytes, chained by hash, with a seal on the last."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from t3hex.v1 import events_pb2 as pb
from t3hex.v1.game_admin_pb2 import StoredLog
from t3hex.v1.game_pb2 import Game, ReadLogResponse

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
        seal = (
            pb.Seal(key_id=self.key_id, signature=self.signature) if self.key_id or self.signature else None
        )
        return pb.LogEntry(event=self.event, hash=self.hash, seal=seal)


def chained(previous_hash: bytes, event: bytes) -> bytes:
    return hashlib.sha256(previous_hash + event).digest()


def stored_log(game_id: str, entries: Sequence[Entry], void: pb.VoidRuling | None = None) -> StoredLog:
    seals = {
        number: entry.message().seal
        for number, entry in enumerate(entries, 1)
        if entry.key_id or entry.signature
    }
    events, hashes = [entry.event for entry in entries], [entry.hash for entry in entries]
    return StoredLog(game_id=game_id, events=events, hashes=hashes, seals=seals, void_ruling=void)


def entries_in(log: StoredLog) -> list[Entry]:
    entries = list(map(Entry, log.events[:], log.hashes[:]))
    for number, seal in log.seals.items():
        if 0 < number <= len(entries):
            entries[number - 1] = Entry(*entries[number - 1][:2], seal.key_id, seal.signature)
    return entries


def void_of(message: StoredLog | ReadLogResponse | Game) -> pb.VoidRuling | None:
    return message.void_ruling if message.HasField("void_ruling") else None
