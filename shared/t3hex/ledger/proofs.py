"""A proof that an entry is in a signed tree, and its form in JSON."""

import base64
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from t3hex.ledger.notes import TreeHead
from t3hex.ledger.tree import proven_roots
from t3hex.log.seals import PublicKey
from t3hex.refusals import Reason, Refusal

KIND = "proof"


class Proof(NamedTuple):
    entry: str
    position: int
    hashes: list[bytes]
    checkpoint: str

    @staticmethod
    def of(fields: dict[str, Any]) -> "Proof | None":
        """Returns None unless the fields are those of a proof."""
        match fields:
            case {"entry": str(entry), "index": int(index), "proof": list(hashes), "checkpoint": str(note)}:
                with suppress(TypeError, ValueError):
                    return Proof(
                        entry, index, [base64.b64decode(each, validate=True) for each in hashes], note
                    )
        return None

    def fields(self) -> dict[str, Any]:
        hashes = [base64.b64encode(each).decode() for each in self.hashes]
        return {KIND: hashes, "entry": self.entry, "index": self.position, "checkpoint": self.checkpoint}

    def checked(self, keys: Iterable[PublicKey] | None) -> tuple[TreeHead, bytes]:
        """Returns the checkpoint, and the root that its tree had just after the entry. Refuses a false proof."""
        head = TreeHead.read(self.checkpoint, keys)
        with suppress(ValueError):
            if (
                roots := proven_roots(self.entry.encode(), self.position, head.size, self.hashes)
            ).whole == head.root:
                return head, roots.prefix
        raise Refusal(Reason.BAD_RECORD, "The proof does not lead from the entry to the ledger's checkpoint.")
