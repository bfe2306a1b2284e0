"""Collects the receipts to check a log against: those in the given files, and the player's own."""

from collections.abc import Sequence
from pathlib import Path

from t3hex.client.receipts import receipts_file
from t3hex.exports.lines import json_lines
from t3hex.exports.logs import FiledLog
from t3hex.exports.receipts import read_receipts, receipt_from
from t3hex.ids import is_id
from t3hex.v1.game_pb2 import Receipt
from t3hex_cli.options import home
from t3hex_cli.output import note
from t3hex_cli.sources import read_file


class HeldReceipts:
    """`used` and `unused` are game ids from the given files. `latest` is the last list that was returned."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._given = [receipt for file in files for receipt in read_file(file, read_receipts)]
        self.used: set[str] = set()
        self.latest: list[Receipt] = []

    @property
    def unused(self) -> list[str]:
        return sorted({receipt.game_id for receipt in self._given} - self.used)

    def for_game(self, game_id: str) -> list[Receipt]:
        return self._with_given(game_id, _own_receipts(game_id))

    def for_filed(self, log: FiledLog) -> list[Receipt]:
        """Returns the receipts for an exported log. Your own later ones are skipped if it was exported in mid-game."""
        own = _own_receipts(log.game_id)
        later = [receipt for receipt in own if receipt.event_number > len(log.entries)]
        if later and not (log.entries and log.entries[-1].key_id):
            number = later[-1].event_number
            note(f"You hold a receipt for event {number} of {log.game_id}, past this file's end.")
            own = [receipt for receipt in own if receipt not in later]
        return self._with_given(log.game_id, own)

    def _with_given(self, game_id: str, own: list[Receipt]) -> list[Receipt]:
        if given := [receipt for receipt in self._given if receipt.game_id == game_id]:
            self.used.add(game_id)
        self.latest = given + own
        return self.latest


def _own_receipts(game_id: str) -> list[Receipt]:
    """Reads the player's saved receipts, skipping any line that a crash left half written."""
    file, receipts = receipts_file(home(), game_id), []
    for line in json_lines([file.read_bytes()]) if is_id(game_id) and file.exists() else ():
        try:
            receipts.append(receipt_from(line.fields or {}))
        except (LookupError, TypeError, ValueError):
            note(f"Line {line.number} of {file} is not a receipt, and is passed over.")
    return receipts
