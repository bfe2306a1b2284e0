"""The last line of a bulk export, which shows that no log was left out, added or cut short."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from t3hex.exports.statements import require_genuine
from t3hex.exports.voids import void_hash
from t3hex.log.entries import Entry
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex.v1.events_pb2 import VoidRuling

KIND = "manifest"
PROMISE = {KIND: "follows"}
"""The first line of a bulk export. It announces the manifest, so that a truncated file is detected."""


class Manifest:
    def __init__(self) -> None:
        self.games = 0
        self._digest = hashlib.sha256()

    def add(self, entries: Sequence[Entry], void: VoidRuling | None = None) -> None:
        self.games += 1
        self._digest.update(entries[-1].hash if entries else b"")
        self._digest.update(void_hash(void) if void else b"")

    def fields(self) -> dict[str, Any]:
        return {KIND: 1, "games": self.games, "digest": self._digest.hexdigest()}

    def require_same(self, stated: dict[str, Any], keys: Iterable[PublicKey]) -> None:
        require_genuine(stated, keys)
        if stated.get("games") != self.games:
            raise Refusal(
                Reason.BAD_RECORD, f"It lists {stated.get('games')} games, but {self.games} stand above it."
            )
        if not self.fields().items() <= stated.items():
            raise Refusal(
                Reason.BAD_RECORD,
                "A log above it was cut short, replaced or moved, or lost its ruling.",
            )
