"""Stores a player's receipts, with which an audit can detect a rewritten log."""

import math
from pathlib import Path

from cachetools import LRUCache

from t3hex.exports.receipts import write_receipt
from t3hex.ids import is_id
from t3hex.times import instant
from t3hex.v1.game_pb2 import Game, GameUpdate, Receipt

_GAMES_IN_MEMORY = 20_000


def receipts_file(home: Path, game_id: str) -> Path:
    return home / "receipts" / f"{game_id}.jsonl"


class Receipts:
    """Keeps each recent game's latest receipt in memory, which covers the earlier ones, and all of them on disk."""

    def __init__(self, home: Path | None) -> None:
        self.latest: LRUCache[str, Receipt] = LRUCache(_GAMES_IN_MEMORY)
        self._times: LRUCache[str, int] = LRUCache(_GAMES_IN_MEMORY)
        self._home = home

    def keep(self, receipt: Receipt, game: Game) -> None:
        """`game` is the answer that came with it."""
        if receipt.event_number >= self.latest.get(receipt.game_id, receipt).event_number:
            self.latest[receipt.game_id] = Receipt.FromString(receipt.SerializeToString())
            self._times[receipt.game_id] = instant(game.move_start_time if game.to_move else game.end_time)
        if self._home is not None and is_id(receipt.game_id):
            file = receipts_file(self._home, receipt.game_id)
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a") as out:
                out.write(write_receipt(receipt))

    def is_lost(self, update: GameUpdate) -> bool:
        """Whether a later event stands in the place of this client's last, which its watch may never have seen."""
        game_id, last = update.game.game_id, update.events[-1]
        receipt = self.latest.get(game_id)
        return bool(
            receipt
            and last.number <= receipt.event_number
            and instant(last.time) > self._times.get(game_id, math.inf)
        )
