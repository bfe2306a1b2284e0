"""A fixed-size summary of a set. Two summaries of similar sets reveal the items in which they differ.

It is an invertible Bloom filter, with exclusive-or for its sums.
"""

import hashlib

ITEM_BYTES = 24
_CHECK_BYTES = 6
_CELL_BYTES = ITEM_BYTES + _CHECK_BYTES
_ROWS, _COLUMNS = 4, 64


class Sketch:
    def __init__(self, packed: bytes = b"") -> None:
        starts = range(0, _ROWS * _COLUMNS * _CELL_BYTES, _CELL_BYTES)
        self._cells = [int.from_bytes(packed[start : start + _CELL_BYTES]) for start in starts]

    def packed(self) -> bytes:
        return b"".join(cell.to_bytes(_CELL_BYTES) for cell in self._cells)

    def toggle(self, item: bytes) -> None:
        """Adds the item, or takes it out if it is in."""
        digest = hashlib.sha256(item).digest()
        value = int.from_bytes(item + digest[-_CHECK_BYTES:])
        for row in range(_ROWS):
            self._cells[row * _COLUMNS + digest[row] % _COLUMNS] ^= value

    def drain(self) -> tuple[list[bytes], bool]:
        """Removes and returns the items that can be decoded, and whether none remain."""
        items: list[bytes] = []
        while len(items) < len(self._cells) and (item := self._lone_item()):
            items.append(item)
            self.toggle(item)
        return items, not any(self._cells)

    def _lone_item(self) -> bytes | None:
        for cell in filter(None, self._cells):
            packed = cell.to_bytes(_CELL_BYTES)
            if hashlib.sha256(packed[:ITEM_BYTES]).digest().endswith(packed[ITEM_BYTES:]):
                return packed[:ITEM_BYTES]
        return None
