"""Stores a player's receipts, with which an audit can detect a rewritten log."""

from pathlib import Path

from cachetools import LRUCache

from t3hex.exports.receipts import write_receipt
from t3hex.ids import is_id
from t3hex.v1.game_pb2 import Receipt

_GAMES_IN_MEMORY = 20_000


def receipts_file(home: Path, game_id: str) -> Path:
    return home / "receipts" / f"{game_id}.jsonl"


class Receipts:
    """Keeps each recent game's latest receipt in memory, which covers the earlier ones, and all of them on disk."""

    def __init__(self, home: Path | None) -> None:
        self.latest: LRUCache[str, Receipt] = LRUCache(_GAMES_IN_MEMORY)
        self._home = home

    def keep(self, receipt: Receipt) -> None:
        if receipt.event_number >= self.latest.get(receipt.game_id, receipt).event_number:
            self.latest[receipt.game_id] = Receipt.FromString(receipt.SerializeToString())
        if self._home is not None and is_id(receipt.game_id):
            file = receipts_file(self._home, receipt.game_id)
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a") as out:
                out.write(write_receipt(receipt))
