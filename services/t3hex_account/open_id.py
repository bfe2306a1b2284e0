"""Checks ID tokens from the one OpenID Connect issuer that the server trusts."""

import asyncio
import hashlib
import json
from http.client import HTTPException
from typing import NamedTuple
from urllib.request import urlopen

import jwt

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.errors import Outage

# Asymmetric algorithms only: with HMAC, anyone could sign tokens with the issuer's published key.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_OUTAGES = jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, OSError, HTTPException, LookupError, ValueError
_WAIT_SECONDS = 5
_CLOCK_LEEWAY_SECONDS = 30


class Identity(NamedTuple):
    open_id: str
    wanted_name: str


class Issuer:
    def __init__(self, url: str, audience: str) -> None:
        self._url = url
        self._audience = audience
        self._keys: jwt.PyJWKClient | None = None

    async def identify(self, id_token: str) -> Identity:
        try:
            return await asyncio.to_thread(self._identify, id_token)
        except _OUTAGES as error:
            raise Outage("its identity provider", error) from None
        except jwt.PyJWTError as error:
            raise Refusal(
                Reason.TOKEN_INVALID, f"The ID token is not accepted ({type(error).__name__})."
            ) from None

    def _identify(self, id_token: str) -> Identity:
        claims = jwt.decode(
            id_token,
            self._discovered().get_signing_key_from_jwt(id_token),
            _ALGORITHMS,
            issuer=self._url,
            audience=self._audience,
            leeway=_CLOCK_LEEWAY_SECONDS,
            options={"require": ["exp", "sub"]},
        )
        open_id = hashlib.sha256(json.dumps([self._url, claims["sub"]]).encode()).hexdigest()
        return Identity(open_id, str(claims.get("preferred_username", "")))

    def _discovered(self) -> jwt.PyJWKClient:
        if self._keys is None:
            with urlopen(
                f"{self._url.rstrip('/')}/.well-known/openid-configuration", timeout=_WAIT_SECONDS
            ) as page:
                self._keys = jwt.PyJWKClient(json.load(page)["jwks_uri"], timeout=_WAIT_SECONDS)
        return self._keys
