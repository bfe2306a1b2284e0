"""Authenticates callers: players by signed token, sites by key, services and operators by credential."""

import hashlib
import math
import time
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

import jwt
from cachetools import TTLCache

from t3hex.ids import checked_player_id
from t3hex.log.seals import PrivateKey, PublicKey
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import access_pb2
from t3hex_runtime.errors import Outage

LONGEST_TOKEN_SECONDS = 3600
SITE_KEY_PREFIX = "t3hex_site_"

SIGNED_OUT = (Reason.SIGNED_OUT, "That sign-in has ended. Sign in again.")
_STALE_SECONDS = 7
_VERIFIED_TOKENS = 50_000
_AUDIENCE = "t3hex"
_ALGORITHM = "EdDSA"


class Caller(NamedTuple):
    """`site` is set for a site and for its players. `signed_out` marks an anonymous caller whose token had ended."""

    role: "access_pb2.Role.ValueType"
    player_id: str = ""
    expires: float = math.inf
    sign_in_id: str = ""
    operator: str = ""
    credential: str = ""
    address: str = ""
    site: str = ""
    signed_out: bool = False
    bot_account: bool = False

    def require_unexpired(self) -> None:
        if time.time() >= self.expires:
            raise Refusal(Reason.TOKEN_EXPIRED, "The access token has expired. Refresh it and try again.")

    def player_or_self(self, player_id: str) -> str:
        """Returns the player id from a request, or the caller's own if it is empty."""
        return checked_player_id(player_id or self.player_id)


ANONYMOUS = Caller(access_pb2.ROLE_ANYONE)


def issue_token(
    key: PrivateKey, player_id: str, sign_in_id: str, seconds: float, site: str = "", *, bot: bool = False
) -> str:
    claims = {"aud": _AUDIENCE, "sub": player_id, "sid": sign_in_id, "exp": math.ceil(time.time() + seconds)}
    if site:
        claims["site"] = site
    if bot:
        claims["bot"] = True
    return jwt.encode(claims, key.ed25519, _ALGORITHM, headers={"kid": key.public.key_id})


def fingerprint(credential: str) -> str:
    """Hashes a credential, so that a service can check it without being able to use it."""
    return hashlib.sha256(credential.encode()).hexdigest()


class Guard:
    """Authenticates and authorizes each call. It accepts players' tokens once `update` has given it their keys."""

    def __init__(self, trusted_credentials: Iterable[str]) -> None:
        self._trusted = {}
        for name, digest in (item.split(":") for item in trusted_credentials):
            role, _, operator = name.partition(".")
            self._trusted[digest] = Caller(
                access_pb2.Role.Value(f"ROLE_{role.upper()}"), operator=operator or role
            )
        self._keys: dict[str, PublicKey] = {}
        # By header, oldest first. Every move looks here, so it is a plain dict, and holds no ended sign-in.
        self._verified: dict[str, Caller] = {}
        self._ended: TTLCache[str, bool] = TTLCache(1_000_000, LONGEST_TOKEN_SECONDS)
        self.accepts_players = False
        self.site_of: Callable[[str], Awaitable[str]] | None = None  # By a key's fingerprint.
        self.on_sign_out: list[Callable[[set[str]], None]] = []
        self._last_update = -math.inf

    def update(self, token_keys: Iterable[bytes], ended_sign_in_ids: Iterable[str]) -> None:
        """Replaces the token keys, and tells `on_sign_out` of the sign-ins that are newly ended."""
        keys = {key.key_id: key for key in map(PublicKey, token_keys)}
        if self._keys.keys() - keys.keys():
            self._verified.clear()
        self._keys, self._last_update = keys, time.monotonic()
        newly_ended = {sign_in_id for sign_in_id in ended_sign_in_ids if sign_in_id not in self._ended}
        self._ended.update(dict.fromkeys(newly_ended, True))
        if newly_ended:
            self._verified = {
                header: caller
                for header, caller in self._verified.items()
                if caller.sign_in_id not in newly_ended
            }
            for listener in self.on_sign_out:
                listener(newly_ended)

    async def require_keys(self) -> None:
        if not self._keys:
            raise Outage("its account service", "no token keys have been fetched yet")

    def admit(self, authorization: str, allowed: frozenset[int]) -> Caller:
        if access_pb2.ROLE_ANYONE in allowed and not (authorization and len(allowed) > 1):
            return ANONYMOUS
        caller = self._verified.get(authorization) or self._identify(authorization)
        caller.require_unexpired()
        if caller.role not in allowed:
            raise Refusal(Reason.NOT_ALLOWED, "This call is not open to you.")
        return caller

    async def admit_call(self, authorization: str, allowed: frozenset[int]) -> Caller:
        """`admit`, for a plain call. A site's key is looked up each time, so revoking it takes effect at once."""
        scheme, _, key = authorization.partition(" ")
        is_site_key = scheme.lower() == "bearer" and key.startswith(SITE_KEY_PREFIX)
        if is_site_key and self.site_of and access_pb2.ROLE_SITE in allowed:
            if not (site := await self.site_of(fingerprint(key))):
                raise Refusal(
                    Reason.TOKEN_INVALID, "That site key is not this server's, or has been revoked."
                )
            return Caller(access_pb2.ROLE_SITE, address=f"site {site}", site=site)
        try:
            return self.admit(authorization, allowed)
        except Refusal as refusal:
            # Registering ends the guest's sign-in, and a retry of that call still carries its token.
            if refusal.reason == Reason.SIGNED_OUT and access_pb2.ROLE_ANYONE in allowed:
                return ANONYMOUS._replace(signed_out=True)
            raise

    def require_signed_in(self, caller: Caller) -> None:
        if caller.sign_in_id in self._ended:
            raise Refusal(*SIGNED_OUT)

    def _identify(self, authorization: str) -> Caller:
        if not authorization:
            raise Refusal(Reason.TOKEN_MISSING, "Sign in first, and send 'authorization: Bearer TOKEN'.")
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(Reason.TOKEN_INVALID, "The authorization header must be 'Bearer TOKEN'.")
        if token.startswith(SITE_KEY_PREFIX):
            raise Refusal(Reason.NOT_ALLOWED, "This call is not open to a site's key. Use a player's token.")
        if trusted := self._trusted.get(fingerprint(token)):
            return trusted._replace(credential=token)
        self.require_signed_in(caller := self._verify(token))
        if len(self._verified) >= _VERIFIED_TOKENS:
            self._verified = dict(list(self._verified.items())[_VERIFIED_TOKENS // 4 :])
        self._verified[authorization] = caller
        return caller

    def _verify(self, token: str) -> Caller:
        try:
            key_id = jwt.get_unverified_header(token)["kid"]
            if (
                key_id not in self._keys
                and self.accepts_players
                and time.monotonic() - self._last_update > _STALE_SECONDS
            ):
                raise Outage("its account service", "a token has a key that may be new")
            key = self._keys[key_id]
            claims = jwt.decode(
                token,
                key.ed25519,
                [_ALGORITHM],
                audience=_AUDIENCE,
                options={"verify_exp": False, "require": ["exp", "sub", "sid"]},
            )
        except (jwt.PyJWTError, KeyError):
            raise Refusal(
                Reason.TOKEN_INVALID, "This server did not issue that token. Sign in again."
            ) from None
        return Caller(
            access_pb2.ROLE_PLAYER,
            claims["sub"],
            claims["exp"],
            claims["sid"],
            site=claims.get("site", ""),
            bot_account=claims.get("bot", False),
        )
