"""Audits the log of each game that the ledger seals, a bundle at a time, and keeps the results."""

import secrets
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from contextlib import aclosing

from t3hex.audit import Finding
from t3hex.audit.ledger_copy import LedgerCopy
from t3hex.audit.workers import Audited, audited
from t3hex.ledger import files
from t3hex.ledger.entries import SEAL, START, VOID, LedgerEntry
from t3hex.ledger.tree import Tile
from t3hex.log.seals import PublicKey
from t3hex_cli.output import local_time
from t3hex_cli.verifying.evidence import Fault
from t3hex_cli.verifying.mirror import Mirror

_LONGEST_GAME_MS = 6 * 3_600_000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS sound_bundles (number INTEGER PRIMARY KEY, width INTEGER);
CREATE TABLE IF NOT EXISTS results (game_id TEXT PRIMARY KEY, size INTEGER, winner TEXT, loser TEXT) WITHOUT ROWID;
"""
_EARLIER = "SELECT kind, time, detail FROM entries WHERE subject = ? AND position < ?"
_UNENDED = """
SELECT position, subject, time FROM entries AS start WHERE kind = 'start' AND time NOT BETWEEN ? AND ?
AND NOT EXISTS (SELECT 1 FROM entries WHERE subject = start.subject AND kind = 'seal')
"""


class Games:
    def __init__(self, fetch: files.Fetch, mirror: Mirror | None, tell: Callable[[str], None]) -> None:
        self.newly_audited = 0
        self._fetch = fetch
        self._mirror = mirror
        self._tell = tell
        self._done: set[Tile] = set()

    async def faults(self, ledger: LedgerCopy, keys: Collection[PublicKey]) -> AsyncIterator[Fault]:
        """Audits the bundles that are new, or have failed before. On its first call, it also samples an old one."""
        database = ledger.database
        database.executescript(_SCHEMA)
        widths, tiles = (
            dict(database.execute("SELECT * FROM sound_bundles")),
            list(files.bundles(0, ledger.size)),
        )
        old = [tile for tile in tiles if widths.get(tile.number) == tile.width and self._is_mirrored(tile)]
        sample = {secrets.choice(old)} if old and not self._done else set()
        due = sorted(set(tiles).difference(old, self._done) | sample)

        async def bundles() -> AsyncIterator[tuple[tuple[Tile, bytes], bytes]]:
            for tile in due:
                yield (tile, bundle := await self._fetch(files.path_of(tile, files.LOGS))), bundle

        async with aclosing(audited(bundles(), keys)) as results:
            async for (tile, bundle), rows in results:
                with database:
                    found = list(self._judge(ledger, tile, {row.game_id: row for row in rows}))
                    database.execute(
                        "REPLACE INTO sound_bundles VALUES (?, ?)", (tile.number, not found and tile.width)
                    )
                if self._mirror:
                    self._mirror.keep_logs(tile, bundle, sound=not found)
                self._done.add(tile)
                self._tell(
                    f"{self.newly_audited:,} games ({len(self._done) / max(len(due), len(self._done)):.0%})"
                )
                for fault in found:
                    yield fault

    def _is_mirrored(self, tile: Tile) -> bool:
        return self._mirror is None or self._mirror.has(files.path_of(tile, files.LOGS))

    def _judge(self, ledger: LedgerCopy, tile: Tile, games: Mapping[str, Audited]) -> Iterator[Fault]:
        for position, data in enumerate(ledger.entries(tile.start, tile.start + tile.width), tile.start):
            entry = LedgerEntry.read(data)
            if not entry.kind:
                yield Fault("ledger", "", f"Entry {position} cannot be read.", [ledger.proof(position)])
            if entry.kind not in (START, SEAL, VOID):
                continue
            earlier = {
                row[0]: row[1:] for row in ledger.database.execute(_EARLIER, (entry.subject, position))
            }
            if why := _objection(entry, earlier, game := games.get(entry.subject)):
                yield Fault("game", entry.subject, why, [ledger.proof(position)])
            elif game and entry.kind == SEAL:
                result = game.game_id, game.size, game.winner, game.loser
                added = ledger.database.execute("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", result)
                self.newly_audited += added.rowcount


def unended(ledger: LedgerCopy, now: int) -> Iterator[Fault]:
    """A start that is dated in the future counts too, or it could hide a game for ever."""
    for position, game_id, time in ledger.database.execute(
        _UNENDED, (now - _LONGEST_GAME_MS, now + _LONGEST_GAME_MS)
    ):
        yield Fault(
            "game", game_id, f"It began at {local_time(time)}, and has never ended.", [ledger.proof(position)]
        )


def _objection(entry: LedgerEntry, earlier: Mapping[str, tuple[int, str]], game: Audited | None) -> str:
    """`earlier` has the time and the hash of the game's earlier entries, by kind."""
    if entry.kind in earlier:
        return f"The ledger has a second {entry.kind} of it."
    if entry.kind == START:
        return ""
    if game is None:
        return f"The ledger has its {entry.kind}, but the server does not give its log."
    if game.finding is Finding.BROKEN:
        return f"Its log is {game.why}"
    in_log = {START: (game.start_ms, game.start_hash), SEAL: (game.seal_ms, game.seal_hash)}
    entered = {**earlier, entry.kind: (entry.time, entry.detail)}
    if any(entered.get(kind) != mark for kind, mark in in_log.items()):
        return "Its log is not the one that the ledger records: it has been replaced or cut short."
    if entry.kind == VOID and entered[VOID] != (game.void_ms, game.void_hash):
        return "The ledger has a void ruling on it, which the server does not give."
    return ""
