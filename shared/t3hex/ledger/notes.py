"""A checkpoint of the ledger as a signed note, and its keys as verifier keys."""

import base64
import re
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from t3hex.log.seals import PrivateKey, PublicKey
from t3hex.refusals import Reason, Refusal

_ED25519 = b"\1"
_BASE64 = "[A-Za-z0-9+/]"
_NOTE = re.compile(
    rf"(([!-*,-~]+)\n(0|[1-9][0-9]{{0,17}})\n({_BASE64}{{43}}=)\n)\n((?:— \S+ \S+\n){{1,100}})"
)
_VERIFIER_KEY = re.compile(rf"[!-*,-~]+\+[0-9a-f]{{8}}\+(A[Q-Za-f]{_BASE64}{{42}})")


class TreeHead(NamedTuple):
    """What a checkpoint states, and the signed note that states it."""

    origin: str
    size: int
    root: bytes
    note: str

    @staticmethod
    def signed(origin: str, size: int, root: bytes, keys: Iterable[PrivateKey]) -> "TreeHead":
        text = f"{origin}\n{size}\n{_encoded(root)}\n"
        lines = (
            f"— {origin} {_encoded(_key_id(origin, key.public) + key.sign(text.encode()))}\n" for key in keys
        )
        return TreeHead(origin, size, root, f"{text}\n{''.join(lines)}")

    @staticmethod
    def read(note: str, keys: Iterable[PublicKey] | None) -> "TreeHead":
        """Requires a true signature by one of the keys, unless they are None. Others' signatures are ignored."""
        if (match := _NOTE.fullmatch(note)) is None:
            raise Refusal(Reason.BAD_RECORD, "It is not a checkpoint of a ledger.")
        text, origin, size, root, lines = match.groups()
        signatures = re.findall(rf"^— {re.escape(origin)} ({_BASE64}{{91}}=)$", lines, re.MULTILINE)
        by_id = {data[:4]: data[4:] for data in map(base64.b64decode, signatures)}
        checks = [
            key.signed(text.encode(), signature)
            for key in keys or ()
            if (signature := by_id.get(_key_id(origin, key)))
        ]
        if keys is not None and not (checks and all(checks)):
            why = "has a false signature" if checks else "is signed by none of the trusted keys"
            raise Refusal(Reason.BAD_RECORD, f"The ledger's checkpoint {why}.")
        return TreeHead(origin, int(size), base64.b64decode(root), note)


def write_verifier_keys(origin: str, keys: Iterable[PublicKey]) -> str:
    return "".join(f"{origin}+{_key_id(origin, key).hex()}+{_encoded(_ED25519 + key.raw)}\n" for key in keys)


def read_verifier_keys(text: str) -> list[PublicKey]:
    return [PublicKey(base64.b64decode(key)[1:]) for key in _VERIFIER_KEY.findall(text)]


def _key_id(origin: str, key: PublicKey) -> bytes:
    return sha256(origin.encode() + b"\n" + _ED25519 + key.raw).digest()[:4]


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()
