"""Reads and writes a file of receipts, one on each line."""

import json
from typing import Any

from t3hex.exports.lines import read_each
from t3hex.v1.game_pb2 import Receipt


def write_receipt(receipt: Receipt) -> str:
    fields = {"game_id": receipt.game_id, "event_number": receipt.event_number, "hash": receipt.hash.hex()}
    return json.dumps(fields) + "\n"


def read_receipts(data: bytes) -> list[Receipt]:
    return read_each(data, "receipt", receipt_from)


def receipt_from(fields: dict[str, Any]) -> Receipt:
    receipt = Receipt(
        game_id=fields["game_id"], event_number=fields["event_number"], hash=bytes.fromhex(fields["hash"])
    )
    if not (receipt.game_id and receipt.event_number > 0 and len(receipt.hash) == 32):
        raise ValueError
    return receipt
