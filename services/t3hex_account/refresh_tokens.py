"""Refresh tokens. Each follows from the request that asked for it, so a retry gets the same one."""

import hashlib
import hmac
import re
from typing import NamedTuple

from t3hex.ids import derive_id
from t3hex.refusals import Reason, Refusal
from t3hex_account.sign_ins import SignIn

_TOKEN = re.compile(r"([a-z2-7]{16})\.([0-9a-f]{64})")


class RefreshToken(NamedTuple):
    sign_in_id: str
    secret: str

    @staticmethod
    def first(key: bytes, request_id: str) -> "RefreshToken":
        secret = _keyed(key, "first", request_id)
        return RefreshToken(derive_id("sign-in", secret), secret)

    @staticmethod
    def read(text: str) -> "RefreshToken":
        if (match := _TOKEN.fullmatch(text)) is None:
            raise Refusal(Reason.TOKEN_INVALID, "That is not a refresh token.")
        return RefreshToken(*match.groups())

    def next(self, key: bytes, request_id: str) -> "RefreshToken":
        return self._replace(secret=_keyed(key, self.secret, request_id))

    @property
    def stored(self) -> SignIn:
        return SignIn(self.sign_in_id, hashlib.sha256(self.secret.encode()).digest())

    def __str__(self) -> str:
        return f"{self.sign_in_id}.{self.secret}"


def _keyed(key: bytes, before: str, request_id: str) -> str:
    return hmac.digest(key, f"refresh token\0{before}\0{request_id}".encode(), "sha256").hex()
