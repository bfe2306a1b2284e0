"""Reads the ledger: its checkpoint, its files, and the proof for a game."""

from collections.abc import Collection

from t3hex.ledger import files
from t3hex.ledger.entries import SEAL, VOID
from t3hex.ledger.notes import TreeHead, write_verifier_keys
from t3hex.ledger.proofs import Proof
from t3hex.ledger.tree import Frontier, Tile, inclusion_proof, tiles_for_proof
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.v1.ledger_pb2 import LogBundle
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.ledger.sequencer import RESTORED, Sequencer
from t3hex_game.storage.archive import stored_logs
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.store import Store
from t3hex_runtime.postgres.database import Database, columns

_HEAD = f"SELECT 't3hex/' || ledger_id, size, frontier, {RESTORED} FROM game.ledger_head"
_IN_TILE = "position >= $1 AND position < $1 + $2::integer"
_ENTRIES = f"SELECT array(SELECT entry FROM game.ledger WHERE {_IN_TILE} ORDER BY position)"
_GAMES = f"SELECT DISTINCT subject FROM game.ledger WHERE {_IN_TILE} AND kind IN ('{SEAL}', '{VOID}') ORDER BY subject"
_TILES = r"""
SELECT coalesce(CASE WHEN tile.level = 0 THEN (
    SELECT string_agg(sha256('\x00'::bytea || entry), '' ORDER BY position) FROM game.ledger
    WHERE position >= start AND position < start + width
) ELSE (
    SELECT string_agg(hash, '' ORDER BY position) FROM game.ledger_hashes
    WHERE level = tile.level AND position >= start AND position < start + width
) END, '')
FROM unnest($1::integer[], $2::bigint[], $3::integer[]) WITH ORDINALITY AS tile (level, start, width, place)
ORDER BY place
"""
_SEAL = f"SELECT position, entry FROM game.ledger WHERE subject = $1 AND kind = '{SEAL}'"


class Reader:
    def __init__(self, database: Database, store: Store, sequencer: Sequencer, seals: SealKeys) -> None:
        self._database = database
        self._store = store
        self._sequencer = sequencer
        self._seals = seals

    async def file(self, path: str) -> bytes:
        if path == files.CHECKPOINT:
            return (await self._checkpoint()).note.encode()
        origin, size, _ = await self._head()
        if path == files.KEYS:
            return write_verifier_keys(origin, [key.public for key in self._seals.signers]).encode()
        found = files.tile_at(path)
        if found is None or (tile := found[0]).width > Tile.of(tile.level, tile.number, size).width:
            raise Refusal(Reason.FILE_NOT_FOUND, f"The ledger has no file {quoted(path)}.")
        if found[1] == files.ENTRIES:
            return files.write_bundle(await self._database.value(_ENTRIES, tile.start, tile.width))
        if found[1] == files.LOGS:
            game_ids = [row[0] for row in await self._database.rows(_GAMES, tile.start, tile.width)]
            logs = await stored_logs(self._store, Notes(self._database), game_ids)
            return LogBundle(logs=logs).SerializeToString()
        return (await self._tiles([tile]))[tile]

    async def proof(self, game_id: str) -> Proof | None:
        """For a game that is over. There is none only if its worker has just gone down."""
        if (row := await self._database.row(_SEAL, game_id)) is None:
            await self._sequencer.enter(game_id)
            if (row := await self._database.row(_SEAL, game_id)) is None:
                return None
        (index, entry), head = row, await self._checkpoint()
        hashes = inclusion_proof(index, head.size, await self._tiles(tiles_for_proof(index, head.size)))
        return Proof(entry.decode(errors="replace"), index, hashes, head.note)

    async def _checkpoint(self) -> TreeHead:
        origin, size, frontier = await self._head()
        return TreeHead.signed(origin, size, Frontier(size, frontier).root, self._seals.signers)

    async def _head(self) -> tuple[str, int, bytes]:
        """After a restore, nothing is served until that has been declared."""
        while True:
            [(origin, size, frontier, restored)] = await self._database.rows(_HEAD)
            if not restored:
                return origin, size, frontier
            await self._sequencer.enter_waiting()

    async def _tiles(self, tiles: Collection[Tile]) -> dict[Tile, bytes]:
        rows = await self._database.rows(
            _TILES, *columns([(tile.level, tile.start, tile.width) for tile in tiles], 3)
        )
        return {tile: row[0] for tile, row in zip(tiles, rows, strict=True)}
