"""The Ed25519 signature that closes a log."""

import hashlib
from collections.abc import Iterable

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from nacl.bindings import crypto_sign_open
from nacl.exceptions import BadSignatureError

from t3hex.refusals import Reason, Refusal, quoted

# Every signed message starts with one of these prefixes, so a signature cannot be reused for another purpose.
LOG_SEAL = b"t3hex log seal v1\n"
STATEMENT = b"t3hex statement v1\n"


class PublicKey:
    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.key_id = hashlib.sha256(raw).digest()[:8].hex()
        self.ed25519 = Ed25519PublicKey.from_public_bytes(raw)

    def signed(self, message: bytes, signature: bytes) -> bool:
        """Verifies with libsodium, in half of OpenSSL's time: this is the slowest step of an audit."""
        try:
            return crypto_sign_open(signature + message, self.raw) == message
        except BadSignatureError:
            return False


class PrivateKey:
    def __init__(self, seed: bytes) -> None:
        self.ed25519 = Ed25519PrivateKey.from_private_bytes(seed)
        self.public = PublicKey(self.ed25519.public_key().public_bytes_raw())

    def sign(self, message: bytes) -> bytes:
        return self.ed25519.sign(message)


def require_signed(message: bytes, key_id: str, signature: bytes, keys: Iterable[PublicKey]) -> None:
    key = next((key for key in keys if key.key_id == key_id), None)
    if key is None:
        raise Refusal(Reason.BAD_RECORD, f"It is signed with an unknown key, {quoted(key_id)}.")
    if not key.signed(message, signature):
        raise Refusal(Reason.BAD_RECORD, "Its signature is false.")
