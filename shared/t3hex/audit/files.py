"""Audits the logs in an exported file, and its manifest if it has one."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from t3hex.audit.verdicts import Finding, Verdict, audit_log, with_proof
from t3hex.exports import tournaments
from t3hex.exports.logs import FiledLog, read_logs
from t3hex.exports.manifests import PROMISE, Manifest
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex.v1.game_pb2 import Receipt


class FileAudit:
    """Yields each log of a file with its verdict. The attributes describe the whole file once iteration ends."""

    def __init__(
        self,
        chunks: Iterable[bytes],
        keys: Collection[PublicKey] | None,
        receipts_for: Callable[[FiledLog], Collection[Receipt]] = lambda _: (),
    ) -> None:
        self._chunks = chunks
        self._keys = keys
        self._receipts_for = receipts_for
        self.manifest_fault: str | None = None
        self.manifest_verified = False
        """Whether a sound manifest covers every log in the file."""
        self.tournaments: list[dict[str, Any]] = []
        """The tournaments' lines so far, which only `TournamentAudit` checks."""

    def __iter__(self) -> Iterator[tuple[FiledLog, Verdict]]:
        manifest, found, promised, closed = Manifest(), False, False, False
        for item in read_logs(self._chunks):
            if isinstance(item, FiledLog):
                manifest.add(item.entries, item.void)
                if found := found or bool(item.entries):
                    yield item, self._verdict(item)
            elif tournaments.KIND in item:
                self.tournaments.append(item)
                found = True
            elif not (promised := item == PROMISE):
                self._check(manifest, item)
                manifest, found, closed = Manifest(), True, True
        if manifest.games and closed:
            self.manifest_fault = self.manifest_fault or "Games that it does not cover follow it."
        if promised:
            self.manifest_fault = "It is missing: the file is cut off."
        elif not found:
            raise Refusal(Reason.BAD_RECORD, "It is not an exported log, with one whole event on each line.")
        self.manifest_verified = not (manifest.games or self.manifest_fault or self._keys is None)

    def _check(self, manifest: Manifest, stated: dict[str, Any]) -> None:
        try:
            if self._keys is not None:
                manifest.require_same(stated, self._keys)
        except Refusal as refusal:
            self.manifest_fault = self.manifest_fault or refusal.message

    def _verdict(self, log: FiledLog) -> Verdict:
        verdict = audit_log(log.game_id, log.entries, self._keys, self._receipts_for(log), log.void)
        if log.flaw and (
            verdict.finding is not Finding.BROKEN or log.flaw.event_number <= verdict.event_number
        ):
            return Verdict(log.game_id, Finding.BROKEN, *log.flaw)
        return with_proof(verdict, log.entries, log.proof, self._keys) if log.proof else verdict
