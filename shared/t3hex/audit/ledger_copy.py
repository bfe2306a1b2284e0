"""An auditor's own copy of the ledger, in SQLite. It holds only entries that a signed checkpoint covers."""

import asyncio
import re
import sqlite3
from collections.abc import Callable, Iterator
from itertools import islice

from t3hex.ledger import files
from t3hex.ledger.entries import KEY, RESTORE, LedgerEntry
from t3hex.ledger.notes import TreeHead
from t3hex.ledger.proofs import Proof
from t3hex.ledger.tree import Frontier, Tile, inclusion_proof, leaf_hash, proven_roots, tiles_for_proof
from t3hex.log.seals import PublicKey

_FETCHES_AT_ONCE = 8
_SCHEMA = """
CREATE TABLE IF NOT EXISTS head (note TEXT, frontier BLOB);
CREATE TABLE IF NOT EXISTS entries (
    position INTEGER PRIMARY KEY, entry BLOB, kind TEXT, subject TEXT, time INTEGER, detail TEXT
);
CREATE INDEX IF NOT EXISTS entries_by_subject ON entries (subject, kind);
CREATE INDEX IF NOT EXISTS rare_entries ON entries (kind) WHERE kind NOT IN ('start', 'seal');
CREATE TABLE IF NOT EXISTS hashes (level INTEGER, position INTEGER, hash BLOB, PRIMARY KEY (level, position));
"""
_IN_TILE = "position >= ? AND position < ? ORDER BY position"


class LedgerCopy:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        database.executescript(_SCHEMA)
        note, frontier = database.execute("SELECT * FROM head").fetchone() or ("", b"")
        self._frontier = bytes(frontier)
        self.head = TreeHead.read(note, None) if note else None

    @property
    def size(self) -> int:
        return self.head.size if self.head else 0

    async def extend(
        self, head: TreeHead, fetch: files.Fetch, progress: Callable[[int], None] = lambda _: None
    ) -> bool:
        """Adds the entries up to a checkpoint. If they do not lead to its root, it adds none and returns False."""
        frontier, tiles = Frontier(self.size, self._frontier), files.bundles(self.size, head.size)
        with self.database:
            while batch := list(islice(tiles, _FETCHES_AT_ONCE)):
                fetched = await asyncio.gather(*(fetch(files.path_of(tile, files.ENTRIES)) for tile in batch))
                for tile, data in zip(batch, fetched, strict=True):
                    if len(entries := files.read_bundle(data)) == tile.width and frontier.size >= tile.start:
                        self._add(frontier, entries[frontier.size - tile.start :])
                progress(frontier.size)
            if (frontier.size, frontier.root) != (head.size, head.root):
                self.database.rollback()
                return False
            self.database.execute("DELETE FROM head")
            self.database.execute("INSERT INTO head VALUES (?, ?)", (head.note, frontier.packed))
        self.head, self._frontier = head, frontier.packed
        return True

    def extends(self, other: TreeHead) -> bool:
        """Whether this tree begins with the other."""
        if self.head is None or other.origin != self.head.origin or other.size > self.size:
            return False
        if not other.size:
            return True
        proof = self.proof(last := other.size - 1)
        return proven_roots(self.entry(last), last, self.size, proof.hashes).prefix == other.root

    def proof(self, position: int) -> Proof:
        assert self.head is not None
        tiles = {tile: self.hashes(tile) for tile in tiles_for_proof(position, self.size)}
        hashes = inclusion_proof(position, self.size, tiles)
        return Proof(self.entry(position).decode(errors="replace"), position, hashes, self.head.note)

    def entry(self, position: int) -> bytes:
        return next(self.entries(position, position + 1))

    def entries(self, start: int, end: int) -> Iterator[bytes]:
        return (
            row[0]
            for row in self.database.execute(f"SELECT entry FROM entries WHERE {_IN_TILE}", (start, end))
        )

    def hashes(self, tile: Tile) -> bytes:
        span = tile.start, tile.start + tile.width
        if tile.level == 0:
            return b"".join(map(leaf_hash, self.entries(*span)))
        rows = self.database.execute(
            f"SELECT hash FROM hashes WHERE level = ? AND {_IN_TILE}", (tile.level, *span)
        )
        return b"".join(row[0] for row in rows)

    def seal_keys(self) -> list[PublicKey]:
        keys = (entry.subject for _, entry in self._rare(KEY) if entry.detail == "seal")
        return [PublicKey(bytes.fromhex(key)) for key in keys if re.fullmatch("[0-9a-f]{64}", key)]

    def restores(self) -> list[tuple[int, LedgerEntry]]:
        """Each declared restore, with its position."""
        return [
            (position, entry)
            for position, entry in self._rare(RESTORE)
            if re.fullmatch("[0-9]{1,18}", entry.subject)
        ]

    def _rare(self, kind: str) -> Iterator[tuple[int, LedgerEntry]]:
        query = "SELECT position, entry FROM entries WHERE kind = ? AND kind NOT IN ('start', 'seal')"
        return (
            (position, LedgerEntry.read(entry)) for position, entry in self.database.execute(query, [kind])
        )

    def _add(self, frontier: Frontier, entries: list[bytes]) -> None:
        rows, hashes = [], []
        for entry in entries:
            rows.append((frontier.size, entry, *LedgerEntry.read(entry)))
            hashes += frontier.append(entry)
        self.database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)
        self.database.executemany("INSERT INTO hashes VALUES (?, ?, ?)", hashes)
