"""Refresh tokens. Each is derived from the id of the request that asked for it, so a retry gets the same one."""

import hashlib
import hmac
import re
from collections.abc import Iterable
from typing import NamedTuple

from t3hex.ids import derive_id
from t3hex.refusals import Reason, Refusal
from t3hex_account.sign_ins import SignIn

_TOKEN = re.compile(r"([a-z2-7]{16})\.([0-9]{1,9})\.([0-9a-f]{32})\.([0-9a-f]{32})")


class RefreshToken(NamedTuple):
    """A refresh token. `mac` proves that this server issued it, even if the database was restored from before."""

    sign_in_id: str
    generation: int
    secret: str
    mac: str

    @staticmethod
    def first(key: bytes, request_id: str) -> "RefreshToken":
        secret = _keyed(key, "first", request_id)
        return _signed(key, derive_id("sign-in", secret), 1, secret)

    @staticmethod
    def read(text: str) -> "RefreshToken":
        if (match := _TOKEN.fullmatch(text)) is None:
            raise Refusal(Reason.TOKEN_INVALID, "That is not a refresh token.")
        return RefreshToken(match[1], int(match[2]), match[3], match[4])

    def next(self, key: bytes, request_id: str) -> "RefreshToken":
        return _signed(
            key, self.sign_in_id, self.generation + 1, _keyed(key, "next", self.secret, request_id)
        )

    def genuine(self, keys: Iterable[bytes]) -> bool:
        return any(hmac.compare_digest(_signed(key, *self[:3]).mac, self.mac) for key in keys)

    @property
    def stored(self) -> SignIn:
        return SignIn(self.sign_in_id, hashlib.sha256(str(self).encode()).digest())

    def __str__(self) -> str:
        return ".".join(map(str, self))


def _signed(key: bytes, sign_in_id: str, generation: int, secret: str) -> RefreshToken:
    return RefreshToken(
        sign_in_id, generation, secret, _keyed(key, "mark", sign_in_id, str(generation), secret)
    )


def _keyed(key: bytes, *parts: str) -> str:
    return hmac.digest(key, "\0".join(["refresh token", *parts]).encode(), "sha256")[:16].hex()
