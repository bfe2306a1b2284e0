"""The Merkle tree: its root, the tiles that hold its hashes, and proofs that an entry is in it."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

HASH_BYTES = 32
TILE_HEIGHT = 8
TILE_WIDTH = 1 << TILE_HEIGHT


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\0" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def split_hashes(joined: bytes) -> list[bytes]:
    return [joined[start : start + HASH_BYTES] for start in range(0, len(joined), HASH_BYTES)]


class Tile(NamedTuple):
    """`width` hashes in a row. Each hash on level n is the root of 256 ** n entries."""

    level: int
    number: int
    width: int

    @property
    def start(self) -> int:
        return self.number * TILE_WIDTH

    @staticmethod
    def of(level: int, number: int, size: int) -> "Tile":
        """The tile as it is in a tree of `size` entries. Its width is not positive if it is beyond the tree."""
        return Tile(level, number, min(TILE_WIDTH, (size >> TILE_HEIGHT * level) - number * TILE_WIDTH))


class Frontier:
    """The roots of a tree's complete subtrees, largest first. They are all that it takes to extend the tree."""

    def __init__(self, size: int = 0, packed: bytes = b"") -> None:
        self.size = size
        self._hashes = split_hashes(packed)

    @property
    def packed(self) -> bytes:
        return b"".join(self._hashes)

    @property
    def root(self) -> bytes:
        *lefts, root = self._hashes or [sha256().digest()]
        for left in reversed(lefts):
            root = node_hash(left, root)
        return root

    def append(self, entry: bytes) -> list[tuple[int, int, bytes]]:
        """Returns the new hashes of the tiles above level 0, each with its level and its position on that."""
        hash, height, completed = leaf_hash(entry), 0, []
        while self.size >> height & 1:
            hash, height = node_hash(self._hashes.pop(), hash), height + 1
            if height % TILE_HEIGHT == 0:
                completed.append((height // TILE_HEIGHT, self.size >> height, hash))
        self._hashes.append(hash)
        self.size += 1
        return completed


def tiles_for_proof(index: int, size: int) -> set[Tile]:
    """On each level, the tile above the entry and the last one."""
    tiles = (
        Tile.of(level, position >> TILE_HEIGHT * (level + 1), size)
        for level in range(size.bit_length() // TILE_HEIGHT + 1)
        for position in (index, size)
    )
    return {tile for tile in tiles if tile.width > 0}


def inclusion_proof(index: int, size: int, tiles: Mapping[Tile, bytes]) -> list[bytes]:
    def root_of(start: int, end: int) -> bytes:
        level, rest = divmod((end - start).bit_length() - 1, TILE_HEIGHT)
        if rest or (end - start).bit_count() > 1:
            return node_hash(root_of(start, middle := _middle(start, end)), root_of(middle, end))
        number, place = divmod(start >> TILE_HEIGHT * level, TILE_WIDTH)
        return tiles[Tile.of(level, number, size)][place * HASH_BYTES :][:HASH_BYTES]

    return [root_of(*span) for span in _siblings(index, size)]


class Roots(NamedTuple):
    """Of the whole tree, and of the tree as it was just after the entry."""

    whole: bytes
    prefix: bytes


def proven_roots(entry: bytes, index: int, size: int, proof: Sequence[bytes]) -> Roots:
    """Raises ValueError if the proof has the wrong length for that place in a tree of that size."""
    if not 0 <= index < size:
        raise ValueError("the entry is beyond the tree")
    whole = prefix = leaf_hash(entry)
    for (start, _), sibling in zip(_siblings(index, size), proof, strict=True):
        if start < index:
            whole, prefix = node_hash(sibling, whole), node_hash(sibling, prefix)
        else:
            whole = node_hash(whole, sibling)
    return Roots(whole, prefix)


def _siblings(index: int, size: int, start: int = 0) -> Iterator[tuple[int, int]]:
    """The ranges of entries whose roots make up a proof, from the entry upwards."""
    if size - start > 1:
        middle = _middle(start, size)
        yield from _siblings(index, middle, start) if index < middle else _siblings(index, size, middle)
        yield (middle, size) if index < middle else (start, middle)


def _middle(start: int, end: int) -> int:
    return start + (1 << (end - start - 1).bit_length() - 1)
