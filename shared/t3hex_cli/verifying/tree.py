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
from t3hex_cli.verifying.sources import Folder, Server

_CACHE_SECONDS = 2  # A cache may serve a checkpoint that is this old.
_GAMES_NAMED = 20
_MOST_PROOFS = 5_000


class Broken(Exception):
    """The ledger itself is at fault, so nothing more can be checked against it."""

    def __init__(self, why: str, proofs: Sequence[Proof] = (), other: str = "") -> None:
        self.fault = Fault("ledger", "", why, proofs, other)


class Tree:
    """Without `keys`, it trusts those of its first visit, and whatever keys the ledger enters after that."""

    def __init__(
        self,
        database: sqlite3.Connection,
        source: Server | Folder,
        keys: list[PublicKey] | None,
        tell: Callable[[str], None],
    ) -> None:
        self.ledger = LedgerCopy(database)
        self.keys = keys or self.ledger.seal_keys()
        self.losses: list[Fault] = []
        """What declared restores have taken away. They are no faults of the ledger's, but their proofs are kept."""
        self._source = source
        self._tell = tell

    async def follow(self, at_least: int = 0) -> None:
        """`at_least` is the size of a checkpoint that someone else has seen."""
        head = await self._head()
        if head.size < (seen := max(self.ledger.size, at_least)):
            if isinstance(self._source, Folder):
                raise Refusal(
                    Reason.BAD_REQUEST, f"The mirror is behind: it has {head.size:,} entries of {seen:,}."
                )
            await asyncio.sleep(_CACHE_SECONDS)
            head = await self._head()
        if not await self._extend(self.ledger, head, self._source):
            await self._start_again(head)
        self.keys = list({key.raw: key for key in (*self.keys, *self.ledger.seal_keys())}.values())

    def require_extends(self, note: str) -> None:
        """Compares the ledger with a checkpoint that someone else was shown."""
        other, ledger = self._of_this_ledger(note), self.ledger
        if ledger.extends(other):
            return
        if any(int(entry.subject) < other.size for _, entry in ledger.restores()):
            message = (
                f"The ledger does not extend that checkpoint of {other.size:,} entries, but has declared a restore "
                "that may be the cause. Only the state or the mirror of whoever saw it can tell."
            )
            raise Refusal(Reason.BAD_RECORD, message)
        if other.size > ledger.size:
            raise Broken(
                f"Someone was shown {other.size:,} entries, and the ledger has {ledger.size:,}.", (), note
            )
        why = f"Someone was shown another ledger: they differ in their first {other.size:,} entries."
        raise Broken(why, [ledger.proof(other.size - 1)], note)

    async def require_restored_since(self, mirror: Folder, head: TreeHead) -> None:
        """For a mirror that the ledger does not extend."""
        with closing(sqlite3.connect("")) as database:
            if not await self._extend(old := LedgerCopy(database), self._of_this_ledger(head.note), mirror):
                raise Refusal(
                    Reason.BAD_RECORD, f"The mirror in {mirror.path} is damaged. Name a new folder."
                )
            self._require_declared(old, self.ledger)

    def _of_this_ledger(self, note: str) -> TreeHead:
        other = TreeHead.read(note, None)
        if self.ledger.head is None or other.origin != self.ledger.head.origin:
            raise Refusal(Reason.BAD_RECORD, f"That is of another ledger, {other.origin}.")
        return TreeHead.read(note, self.keys)

    async def _head(self) -> TreeHead:
        note = (await self._source.fetch(files.CHECKPOINT)).decode(errors="replace")
        try:
            head, before = TreeHead.read(note, None), self.ledger.head
        except Refusal:
            raise Refusal(
                Reason.BAD_RECORD, "There is no t3hex ledger there: it has no checkpoint."
            ) from None
        if before and before.origin != head.origin:
            why = f"The ledger {before.origin} has been replaced by {head.origin}. A new --state file starts afresh."
            raise Broken(why, (), before.note)
        self.keys = self.keys or read_verifier_keys(
            (await self._source.fetch(files.KEYS)).decode(errors="replace")
        )
        try:
            return TreeHead.read(note, self.keys)
        except Refusal as refusal:
            raise Broken(f"{refusal.message} If they were replaced, give the new ones as --keys.") from None

    async def _extend(self, ledger: LedgerCopy, head: TreeHead, source: Server | Folder) -> bool:
        return await ledger.extend(
            head, source.fetch, lambda size: self._tell(f"entry {size:,} of {head.size:,}")
        )

    async def _start_again(self, head: TreeHead) -> None:
        """Reads the whole ledger afresh. If a declared restore accounts for the difference, it goes on from that."""
        with closing(sqlite3.connect("")) as database:
            old, new = self.ledger, LedgerCopy(database)
            if not await self._extend(new, head, self._source):
                raise Broken(
                    "The ledger's entries are not the ones that its checkpoint signs.", (), head.note
                )
            if old.head is None or new.extends(old.head):
                raise Refusal(
                    Reason.UNAVAILABLE, "The server's files changed while they were read. Try again."
                )
            self._require_declared(old, new)
            [[application]] = old.database.execute("PRAGMA application_id").fetchall()
            database.execute(f"PRAGMA application_id = {application}")
            database.backup(old.database)
            self.ledger = LedgerCopy(old.database)

    def _require_declared(self, old: LedgerCopy, new: LedgerCopy) -> None:
        fork, seen = _first_difference(old, new), {entry for _, entry in old.restores()}
        lost = _lost(old, new, fork)
        named = list(dict.fromkeys(LedgerEntry.read(old.entry(position)).subject for position in lost))
        more = f", and {len(named) - _GAMES_NAMED:,} more" * (len(named) > _GAMES_NAMED)
        games = f" Games that have lost entries: {', '.join(named[:_GAMES_NAMED])}{more}." * bool(named)
        smaller, larger = sorted((old, new), key=lambda ledger: ledger.size)
        assert smaller.head is not None
        proofs = [larger.proof(smaller.size - 1)] if fork < smaller.size else []
        proofs += map(old.proof, lost[:_MOST_PROOFS])
        claims = [int(entry.subject) for at, entry in new.restores() if at >= fork and entry not in seen]
        if not claims or min(claims) > fork:
            change = "been rolled back to" if fork == new.size else "been rewritten after"
            declared = f"its restore claims to have kept {min(claims):,}" if claims else "declares no restore"
            raise Broken(
                f"The ledger has {change} its first {fork:,} entries, and {declared}.{games}",
                proofs,
                smaller.head.note,
            )
        # A real restore loses all that came after some moment, so entries that came back are worth knowing of.
        kept = f"its first {fork:,} entries, and {old.size - fork - len(lost):,} of the {old.size - fork:,} after them"
        why = f"By a declared restore, the ledger kept {kept}.{games}"
        if all(loss.why != why for loss in self.losses):
            self.losses.append(Fault("ledger", "", why, proofs, smaller.head.note))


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
