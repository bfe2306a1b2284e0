"""Each game's dice secret, derived from a key so that it is stored nowhere until the log reveals it."""

import hmac
from collections.abc import Sequence

from t3hex.rules import dice
from t3hex_runtime.errors import Outage


class DiceSecrets:
    """The first key serves new games. The others finish the games that began under them."""

    def __init__(self, keys: Sequence[bytes]) -> None:
        self._keys = keys

    def commitment(self, game_id: str) -> bytes:
        return dice.commitment(_secret(self._keys[0], game_id))

    def behind(self, commitment: bytes, game_id: str) -> bytes:
        if not commitment:
            return b""
        for key in self._keys:
            if dice.commitment(secret := _secret(key, game_id)) == commitment:
                return secret
        raise Outage("this game's dice", f"no key in T3HEX_DICE_KEYS fits game {game_id}")


def _secret(key: bytes, game_id: str) -> bytes:
    return hmac.digest(key, game_id.encode(), "sha256")
