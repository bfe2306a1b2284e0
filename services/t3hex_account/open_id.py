"""Checks ID tokens and redeems codes from the one OpenID Connect issuer that the server trusts."""

import asyncio
import base64
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode
from urllib.request import Request, urlopen

import jwt

from t3hex.refusals import Reason, Refusal, quoted
from t3hex.v1.account_pb2 import OpenIdIssuer
from t3hex_account.identities import Identity
from t3hex_runtime.errors import Outage
from t3hex_runtime.telemetry.logs import log

T = TypeVar("T")

# Asymmetric algorithms only: with HMAC, anyone could sign tokens with the issuer's published key.
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
_OUTAGES = jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, OSError, HTTPException, LookupError, ValueError
_WAIT_SECONDS = 5
_CLOCK_LEEWAY_SECONDS = 30
# Names are public, so a given name goes before the full one. Google sends only those two.
_NAME_CLAIMS = "preferred_username", "nickname", "given_name", "name"


class Issuer:
    """The first audience is this server's own client id."""

    def __init__(self, url: str, audiences: Sequence[str], client_secret: str) -> None:
        self._url = url
        self._audiences = audiences
        self._client_secret = client_secret

    async def described(self) -> OpenIdIssuer:
        described = OpenIdIssuer(issuer=self._url, client_id=self._audiences[0])
        try:
            described.authorization_endpoint = await _in_thread(
                lambda: self._discovered["authorization_endpoint"]
            )
        except Outage as outage:
            log.warning("the identity provider cannot be used", cause=repr(outage.cause))
        return described

    async def identify(self, id_token: str) -> Identity:
        return self._identity(await _in_thread(lambda: self._claims(id_token)))

    async def redeem(self, code: str, verifier: str, redirect_uri: str) -> Identity:
        form = {"code": code, "code_verifier": verifier, "redirect_uri": redirect_uri}
        return self._identity(await _in_thread(lambda: self._redeem(form)))

    def _identity(self, claims: dict[str, Any]) -> Identity:
        """An e-mail address, which is what Entra gives as a user name, is never shown."""
        names = (name for claim in _NAME_CLAIMS if isinstance(name := claims.get(claim), str))
        return Identity.at_issuer(
            self._url, claims["sub"], next((n for n in names if n and "@" not in n), "")
        )

    def _claims(self, id_token: str) -> dict[str, Any]:
        claims = jwt.decode(
            id_token,
            self._keys.get_signing_key_from_jwt(id_token),
            _ALGORITHMS,
            issuer=[self._url, self._url.removeprefix("https://")],  # Google may leave the scheme out.
            audience=self._audiences,
            leeway=_CLOCK_LEEWAY_SECONDS,
            options={"require": ["exp", "sub"]},
        )
        audiences = [claims["aud"]] if isinstance(claims["aud"], str) else claims["aud"]
        parties = [claims["azp"]] if "azp" in claims else audiences
        if max(len(audiences), len(self._audiences)) > 1 and any(
            each not in self._audiences for each in parties
        ):
            raise Refusal(Reason.TOKEN_INVALID, "The ID token is not accepted: it was issued to another app.")
        return claims

    def _redeem(self, form: dict[str, str]) -> dict[str, Any]:
        client_id, headers = self._audiences[0], {}
        if self._client_secret:
            basic = f"{quote_plus(client_id)}:{quote_plus(self._client_secret)}"
            headers["authorization"] = f"Basic {base64.b64encode(basic.encode()).decode()}"
        body = urlencode({**form, "grant_type": "authorization_code", "client_id": client_id}).encode()
        try:
            answer = _fetch(Request(self._discovered["token_endpoint"], body, headers))
        except HTTPError as error:
            if error.code not in (400, 401):
                raise
            why = quoted(str(json.load(error)["error"]))
            raise Refusal(
                Reason.TOKEN_INVALID, f"The identity provider refused the sign-in: {why}."
            ) from None
        claims = self._claims(answer["id_token"])
        with suppress(*_OUTAGES):  # In this flow, an issuer may leave the names out of the token.
            bearer = {"authorization": f"Bearer {answer['access_token']}"}
            if (profile := _fetch(Request(self._discovered["userinfo_endpoint"], None, bearer)))[
                "sub"
            ] == claims["sub"]:
                return {**profile, **claims}
        return claims

    @cached_property
    def _discovered(self) -> Any:
        discovered = _fetch(Request(f"{self._url.rstrip('/')}/.well-known/openid-configuration"))
        if discovered["issuer"] != self._url:
            raise ValueError(f"it calls itself {discovered['issuer']}, and T3HEX_OIDC_ISSUER is {self._url}")
        return discovered

    @cached_property
    def _keys(self) -> jwt.PyJWKClient:
        """A token with an unknown key id makes it fetch the keys again, since they may just have rotated."""
        return jwt.PyJWKClient(self._discovered["jwks_uri"], timeout=_WAIT_SECONDS, cooldown_duration=0)


def _fetch(request: Request) -> Any:
    with urlopen(request, timeout=_WAIT_SECONDS) as page:
        return json.load(page)


async def _in_thread(work: Callable[[], T]) -> T:
    try:
        return await asyncio.to_thread(work)
    except _OUTAGES as error:
        raise Outage("its identity provider", error) from None
    except jwt.PyJWTError as error:
        raise Refusal(
            Reason.TOKEN_INVALID, f"The ID token is not accepted ({type(error).__name__})."
        ) from None
