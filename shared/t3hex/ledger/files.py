"""The ledger as files: their paths under the ledger's address, and the form of a bundle of entries."""

import re
from collections.abc import Awaitable, Callable, Iterable, Iterator

from t3hex.ledger.tree import TILE_WIDTH, Tile

CHECKPOINT, KEYS = "checkpoint", "keys"
ENTRIES, LOGS = "tile/entries", "logs"

Fetch = Callable[[str], Awaitable[bytes]]
"""Gets a file by its path."""

_PATH = re.compile(
    rf"({ENTRIES}|{LOGS}|tile/([0-7]))/((?:x[0-9]{{3}}/){{0,4}}[0-9]{{3}})(?:\.p/([0-9]{{1,3}}))?"
)


def path_of(tile: Tile, folder: str = "") -> str:
    """The path of a tile's hashes, or in `ENTRIES` or `LOGS`, of the bundle that goes with it."""
    groups = [group.zfill(3) for group in f"{tile.number:,}".split(",")]
    number = "".join(f"x{group}/" for group in groups[:-1]) + groups[-1]
    return f"{folder or f'tile/{tile.level}'}/{number}" + (
        f".p/{tile.width}" if tile.width < TILE_WIDTH else ""
    )


def tile_at(path: str) -> tuple[Tile, str] | None:
    """The inverse of `path_of`."""
    if (match := _PATH.fullmatch(path)) is None:
        return None
    tile = Tile(int(match[2] or 0), int(re.sub("[x/]", "", match[3])), int(match[4] or TILE_WIDTH))
    folder = "" if match[2] else match[1]
    return (tile, folder) if tile.width and path_of(tile, folder) == path else None


def bundles(start: int, size: int) -> Iterator[Tile]:
    """The tiles on level 0 that hold the entries from `start` on."""
    numbers = range(start // TILE_WIDTH, -(-size // TILE_WIDTH)) if start < size else ()
    return (Tile.of(0, number, size) for number in numbers)


def write_bundle(entries: Iterable[bytes]) -> bytes:
    return b"".join(len(entry).to_bytes(2) + entry for entry in entries)


def read_bundle(data: bytes) -> list[bytes]:
    entries, end = [], 0
    while end < len(data):
        start, end = end + 2, end + 2 + int.from_bytes(data[end : end + 2])
        entries.append(data[start:end])
    return entries
