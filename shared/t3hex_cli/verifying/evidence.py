"""What a verifier finds wrong, with the server's own signatures to show for it."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from t3hex.exports.lines import read_each
from t3hex.ledger.notes import TreeHead
from t3hex.ledger.proofs import Proof
from t3hex.log.seals import PublicKey
from t3hex.records.decoding import decode_text
from t3hex.refusals import Reason, Refusal


class Fault(NamedTuple):
    """`kind` is ledger, game or player, and `about` the id of either of the last two.

    `proofs` show entries that the server has signed. `other` is a signed checkpoint that its tree does not extend.
    """

    kind: str
    about: str
    why: str
    proofs: Sequence[Proof] = ()
    other: str = ""

    def line(self, keys: Collection[PublicKey]) -> str:
        signed = {"proofs": [proof.fields() for proof in self.proofs], "checkpoint": self.other}
        found = {"evidence": 1, "kind": self.kind, "about": self.about, "why": self.why}
        return json.dumps(found | signed | {"keys": [key.raw.hex() for key in keys]}) + "\n"

    def shown(self, keys: Collection[PublicKey]) -> tuple[bool, list[str]]:
        """Whether the signatures show two ledgers, and all that they prove. Refuses if any is false."""
        other, forked, shown = TreeHead.read(self.other, keys) if self.other else None, False, []
        for proof in self.proofs:
            head, prefix_root = proof.checked(keys)
            shown.append(f"The server has signed that entry {proof.position} is: {proof.entry}")
            if other and (other.origin, other.size) == (head.origin, proof.position + 1):
                forked = forked or other.root != prefix_root
        if other and forked:
            shown.insert(
                0, f"The server has signed two ledgers that differ in their first {other.size:,} entries."
            )
        elif other:
            shown.append(f"The server has signed a ledger of {other.size:,} entries, named {other.origin}.")
        return forked, shown


def read_evidence(data: bytes) -> list[tuple[Fault, list[PublicKey]]]:
    """Each fault, with the keys that its verifier trusted."""

    def build(fields: dict[str, Any]) -> tuple[Fault, list[PublicKey]]:
        proofs = [proof for each in fields["proofs"] if (proof := Proof.of(each))]
        if fields["evidence"] != 1 or len(proofs) != len(fields["proofs"]):
            raise ValueError
        kind, about, why, other = (str(fields[name]) for name in ("kind", "about", "why", "checkpoint"))
        return Fault(kind, about, why, proofs, other), [
            PublicKey(bytes.fromhex(key)) for key in fields["keys"]
        ]

    return read_each(data, "piece of evidence", build)


def checkpoints_in(data: bytes) -> list[str]:
    """Reads a checkpoint as the server serves it, or those in a game's export, evidence or an operator's checkpoint."""
    if "{" not in (text := decode_text(data)):
        return [
            TreeHead.read("\n".join(line.strip() for line in text.strip().splitlines()) + "\n", None).note
        ]

    def notes_in(fields: dict[str, Any]) -> list[object]:
        return [
            fields.get("checkpoint"),
            fields.get("ledger"),
            *(each["checkpoint"] for each in fields.get("proofs", ())),
        ]

    found = {
        note
        for notes in read_each(data, "proof or checkpoint", notes_in)
        for note in notes
        if isinstance(note, str)
    }
    if notes := [TreeHead.read(note, None).note for note in found if note]:
        return notes
    raise Refusal(Reason.BAD_RECORD, "It holds no checkpoint of a ledger.")
