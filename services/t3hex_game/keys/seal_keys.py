"""The key that seals logs now, and every public key whose seals this server accepts."""

from collections.abc import Iterable

from t3hex.log.seals import PrivateKey, PublicKey
from t3hex_runtime.auth.keyring import Keyring

_MOST_SIGNERS = 16  # Every reader of signed notes must accept this many.


class SealKeys:
    def __init__(self, keyring: Keyring, other_public_keys: Iterable[bytes]) -> None:
        self._keyring = keyring
        self._others = [PublicKey(raw) for raw in other_public_keys]

    @property
    def current(self) -> PrivateKey:
        return self._keyring.current.private

    @property
    def signers(self) -> list[PrivateKey]:
        """The keys that sign checkpoints. Old ones do too, so that whoever trusts one learns of the next."""
        keys = [key.private for key in self._keyring.accepted()]
        return [*keys[:-1][: _MOST_SIGNERS - 1], keys[-1]]

    @property
    def public(self) -> list[PublicKey]:
        """Every accepted public key, the current one first."""
        keys = [*(key.private.public for key in self._keyring.accepted()), *self._others]
        return list({key.key_id: key for key in keys}.values())
