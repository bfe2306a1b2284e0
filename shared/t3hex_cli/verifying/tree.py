"""Follows a server's ledger, and finds where it fails to extend what was seen before."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

from t3hex.audit.ledger_copy import LedgerCopy
from t3hex.ledger import files
from t3hex.ledger.entries import SEAL, START, VOID, LedgerEntry
from t3hex.ledger.notes import TreeHead, read_verifier_keys
from t3hex.ledger.proofs import Proof
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex_cli.verifying.evidence import Fault

_CACHE_SECONDS = 2  # A cache may serve a checkpoint that is this old.
_GAMES_NAMED = 20


class Broken(Exception):
    """The ledger itself is at fault, so nothing more can be checked against it."""

    def __init__(self, why: str, proofs: Sequence[Proof] = (), other: str = "") -> None:
        self.fault = Fault("ledger", "", why, proofs, other)


class Tree:
    """Without `keys`, it trusts those of its first visit, and whatever keys the ledger enters after that."""

    def __init__(
        self,
        database: sqlite3.Connection,
        fetch: files.Fetch,
        keys: list[PublicKey] | None,
        tell: Callable[[str], None],
    ) -> None:
        self.ledger = LedgerCopy(database)
        self.keys = keys or self.ledger.seal_keys()
        self.losses: list[str] = []
        self._fetch = fetch
        self._tell = tell

    async def follow(self) -> None:
        head = await self._head()
        if head.size < self.ledger.size:
            await asyncio.sleep(_CACHE_SECONDS)
            head = await self._head()
        if not await self._extend(self.ledger, head):
            await self._explain(head)
        self.keys = list({key.raw: key for key in (*self.keys, *self.ledger.seal_keys())}.values())

    def require_extends(self, note: str) -> None:
        """Compares the ledger with a checkpoint that someone else was shown."""
        other, ledger = TreeHead.read(note, self.keys), self.ledger
        if ledger.head is None or other.origin != ledger.head.origin:
            raise Refusal(Reason.BAD_RECORD, f"That checkpoint is of another ledger, {other.origin}.")
        if ledger.extends(other):
            return
        if any(int(entry.subject) < other.size for _, entry in ledger.restores()):
            self.losses.append(f"A checkpoint of {other.size:,} entries may predate a declared restore.")
        elif other.size > ledger.size:
            raise Broken(
                f"Someone was shown {other.size:,} entries, and the ledger has {ledger.size:,}.", (), note
            )
        else:
            why = f"Someone was shown another ledger: they differ in their first {other.size:,} entries."
            raise Broken(why, [ledger.proof(other.size - 1)], note)

    async def _head(self) -> TreeHead:
        note = (await self._fetch(files.CHECKPOINT)).decode(errors="replace")
        try:
            head, before = TreeHead.read(note, None), self.ledger.head
        except Refusal:
            raise Refusal(
                Reason.BAD_RECORD, "There is no t3hex ledger there: it has no checkpoint."
            ) from None
        if before and before.origin != head.origin:
            why = f"The ledger {before.origin} has been replaced by {head.origin}. A new --state file starts afresh."
            raise Broken(why, (), before.note)
        self.keys = self.keys or read_verifier_keys((await self._fetch(files.KEYS)).decode(errors="replace"))
        try:
            return TreeHead.read(note, self.keys)
        except Refusal as refusal:
            raise Broken(f"{refusal.message} If they were replaced, give the new ones as --keys.") from None

    async def _extend(self, ledger: LedgerCopy, head: TreeHead) -> bool:
        return await ledger.extend(
            head, self._fetch, lambda size: self._tell(f"entry {size:,} of {head.size:,}")
        )

    async def _explain(self, head: TreeHead) -> None:
        """Reads the whole ledger afresh. If a declared restore accounts for the difference, it goes on from that."""
        with closing(sqlite3.connect("")) as database:
            old, new = self.ledger, LedgerCopy(database)
            if not await self._extend(new, head):
                raise Broken(
                    "The ledger's entries are not the ones that its checkpoint signs.", (), head.note
                )
            if old.head is None or new.extends(old.head):
                raise Refusal(
                    Reason.UNAVAILABLE, "The server's files changed while they were read. Try again."
                )
            fork = _first_difference(old, new)
            lost = _lost(old, new, fork)
            named = list(dict.fromkeys(LedgerEntry.read(old.entry(position)).subject for position in lost))
            games = (
                f" It has lost entries of {len(named):,} games: {', '.join(named[:_GAMES_NAMED])}."
                * bool(named)
            )
            if not any(int(entry.subject) <= fork <= position for position, entry in new.restores()):
                smaller, larger = sorted((old, new), key=lambda ledger: ledger.size)
                assert smaller.head is not None
                proofs = [larger.proof(smaller.size - 1)] if fork < smaller.size else []
                proofs += map(old.proof, lost[:_GAMES_NAMED])
                change = "been rolled back to" if fork == new.size else "been rewritten after"
                why = f"The ledger has {change} its first {fork:,} entries, and declares no restore.{games}"
                raise Broken(why, proofs, smaller.head.note)
            self.losses.append(
                f"By a declared restore, the ledger kept only its first {fork:,} entries.{games}"
            )
            database.backup(old.database)
            self.ledger = LedgerCopy(old.database)


def _first_difference(old: LedgerCopy, new: LedgerCopy) -> int:
    pairs = zip(old.entries(0, old.size), new.entries(0, new.size), strict=False)
    return next((position for position, (one, other) in enumerate(pairs) if one != other), new.size)


def _lost(old: LedgerCopy, new: LedgerCopy, fork: int) -> list[int]:
    """The positions of the old copy's entries about games that the new one lacks."""
    query = "SELECT 1 FROM entries WHERE subject = ? AND entry = ?"
    return [
        position
        for position, data in enumerate(old.entries(fork, old.size), fork)
        if (entry := LedgerEntry.read(data)).kind in (START, SEAL, VOID)
        and not new.database.execute(query, (entry.subject, data)).fetchone()
    ]
