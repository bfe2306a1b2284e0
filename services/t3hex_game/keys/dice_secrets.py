"""Each game's dice secret, derived from a key so that it is stored nowhere until the log reveals it."""

import hmac

from t3hex.rules import dice
from t3hex_runtime.auth.keyring import Key, Keyring
from t3hex_runtime.errors import Outage


class DiceSecrets:
    """Derives dice secrets. New games use the current key, and games in play keep the key that they began with."""

    def __init__(self, keys: Keyring) -> None:
        self._keys = keys

    def commitment(self, game_id: str) -> bytes:
        return dice.commitment(_secret(self._keys.current, game_id))

    def secret_for(self, commitment: bytes, game_id: str) -> bytes:
        if not commitment:
            return b""
        for key in self._keys.accepted():
            if dice.commitment(secret := _secret(key, game_id)) == commitment:
                return secret
        raise Outage("this game's dice", f"no key in T3HEX_DICE_KEYS fits game {game_id}")


def _secret(key: Key, game_id: str) -> bytes:
    return hmac.digest(key.seed, game_id.encode(), "sha256")
