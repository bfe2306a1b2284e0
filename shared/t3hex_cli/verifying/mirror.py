"""Keeps a copy of a server's ledger and logs in a folder, which verifies offline and can be served as it is."""

from itertools import count

from t3hex.audit.ledger_copy import LedgerCopy
from t3hex.ledger import files
from t3hex.ledger.notes import TreeHead, write_verifier_keys
from t3hex.ledger.tree import TILE_HEIGHT, TILE_WIDTH, Tile
from t3hex.refusals import Reason, Refusal
from t3hex_cli.verifying.sources import Folder


class Mirror(Folder):
    async def head(self) -> TreeHead | None:
        if self.has(files.CHECKPOINT):
            return TreeHead.read((await self.fetch(files.CHECKPOINT)).decode(errors="replace"), None)
        if self.path.exists() and {file.name for file in self.path.iterdir()} - {
            "tile",
            "logs",
            "keys",
            "draft",
        }:
            raise Refusal(
                Reason.BAD_REQUEST, f"{self.path} holds other files. Name a new folder for the mirror."
            )
        return None

    def set_aside(self) -> str:
        """Renames the folder, since it holds games that the server has lost. Returns its new name."""
        names = (self.path.resolve().with_name(f"{self.path.resolve().name}.{number}") for number in count(1))
        return str(self.path.rename(next(name for name in names if not name.exists())))

    def keep_logs(self, tile: Tile, bundle: bytes, *, sound: bool) -> None:
        """A bundle that fails never replaces what is here, which may be the only copy of a game."""
        if sound or not self.has(files.path_of(tile, files.LOGS)):
            self.write(files.path_of(tile, files.LOGS), bundle)
        if sound:
            self._drop_narrower(tile, files.LOGS)

    def finish(self, ledger: LedgerCopy) -> None:
        """Writes the tree from the verifier's own copy, which mends any damage, and its checkpoint last."""
        assert ledger.head is not None
        for level in range(ledger.size.bit_length() // TILE_HEIGHT + 1):
            for number in range(-(-(ledger.size >> TILE_HEIGHT * level) // TILE_WIDTH)):
                self._keep(tile := Tile.of(level, number, ledger.size), "", ledger.hashes(tile))
                if level == 0:
                    entries = ledger.entries(tile.start, tile.start + tile.width)
                    self._keep(tile, files.ENTRIES, files.write_bundle(entries))
        self.write(files.KEYS, write_verifier_keys(ledger.head.origin, ledger.seal_keys()).encode())
        self.write(files.CHECKPOINT, ledger.head.note.encode())

    def _keep(self, tile: Tile, folder: str, data: bytes) -> None:
        if not self.has(path := files.path_of(tile, folder)) or (self.path / path).read_bytes() != data:
            self.write(path, data)
            self._drop_narrower(tile, folder)

    def _drop_narrower(self, tile: Tile, folder: str) -> None:
        partial = self.path / f"{files.path_of(tile._replace(width=TILE_WIDTH), folder)}.p"
        for file in partial.glob("*"):
            if file.name != str(tile.width):
                file.unlink()
