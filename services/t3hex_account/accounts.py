"""Sign-in as a guest, by password or by OpenID Connect, with registration and token refresh."""

from collections.abc import Callable
from contextlib import suppress

from t3hex.ids import derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.times import duration
from t3hex.v1.account_pb2 import Tokens
from t3hex_account.names import checked_name
from t3hex_account.open_id import Identity
from t3hex_account.passwords import Passwords
from t3hex_account.players import player_of
from t3hex_account.refresh_tokens import RefreshToken
from t3hex_account.sign_ins import SignIns
from t3hex_account.store import Account, Store, require_active
from t3hex_runtime.auth.callers import SIGNED_OUT, issue_token
from t3hex_runtime.auth.keyring import Keyring


class Accounts:
    def __init__(
        self,
        store: Store,
        sign_ins: SignIns,
        keys: Keyring,
        refresh_keys: list[bytes],
        token_seconds: float,
        require_disk: Callable[[], None],
    ) -> None:
        self._store = store
        self._sign_ins = sign_ins
        self._passwords = Passwords()
        self._keys = keys
        self._refresh_keys = refresh_keys
        self._refresh_key = refresh_keys[0]
        self._token_seconds = token_seconds
        self._require_disk = require_disk

    async def sign_in_as_guest(self, request_id: str) -> Tokens:
        self._require_disk()
        token = RefreshToken.first(self._refresh_key, request_id)
        return await self._sign_in(Account(derive_id("player", token.secret)), token)

    async def register(self, request_id: str, name: str, password: str, guest_id: str) -> Tokens:
        self._require_disk()
        token, name = RefreshToken.first(self._refresh_key, request_id), checked_name(name)
        account = Account(
            guest_id or derive_id("player", token.secret), name, await self._passwords.hash(password)
        )
        try:
            await self._store.register(account, token.stored)
        except Refusal:
            if await self._sign_ins.player_id_of(token.stored) != account.player_id:
                raise
            # The first try of this request went through.
            return await self.sign_in(request_id, name, password)
        return self._tokens(account, token)

    async def sign_in(self, request_id: str, name: str, password: str) -> Tokens:
        return await self._sign_in(
            await self._owner(name, password), RefreshToken.first(self._refresh_key, request_id)
        )

    async def change_password(self, request_id: str, name: str, password: str, new_password: str) -> Tokens:
        token = RefreshToken.first(self._refresh_key, request_id)
        if await self._sign_ins.player_id_of(token.stored):
            # The first try of this request went through.
            return await self.sign_in(request_id, name, new_password)
        account = await self._owner(name, password)
        await self._store.sign_in(
            account, token.stored, new_password_hash=await self._passwords.hash(new_password)
        )
        return self._tokens(account, token)

    async def sign_in_as(self, request_id: str, identity: Identity, guest_id: str) -> Tokens:
        """Signs in an OpenID identity. A new player gets the name from the issuer, if it is allowed and free."""
        token = RefreshToken.first(self._refresh_key, request_id)
        names: list[str | None] = [None]
        with suppress(Refusal):
            names.insert(0, checked_name(identity.wanted_name))
        while (account := await self._store.account_known_as(identity.open_id)) is None:
            self._require_disk()
            new = Account(
                guest_id or derive_id("player", token.secret), names.pop(0), open_id=identity.open_id
            )
            try:
                await self._store.register(new, token.stored)
            except Refusal:
                if not (names or await self._store.account_known_as(identity.open_id)):
                    raise
        return await self._sign_in(account, token)

    async def refresh(self, request_id: str, old: RefreshToken) -> Tokens:
        new = old.next(self._refresh_key, request_id)
        refreshed = await self._sign_ins.refresh(
            old.stored, new.stored, old.generation, genuine=old.genuine(self._refresh_keys)
        )
        for account in map(
            require_active, await self._store.accounts([await self._sign_ins.player_id_of(old.stored)])
        ):
            if refreshed:
                return self._tokens(account, new)
        raise Refusal(*SIGNED_OUT)

    async def _owner(self, name: str, password: str) -> Account:
        account = await self._store.account_named(name)
        matches = await self._passwords.matches(account.password_hash if account else None, password)
        if account is None or not matches:
            raise Refusal(Reason.WRONG_NAME_OR_PASSWORD, "The name or the password is wrong.")
        return account

    async def _sign_in(self, account: Account, token: RefreshToken) -> Tokens:
        await self._store.sign_in(account, token.stored)
        return self._tokens(account, token)

    def _tokens(self, account: Account, token: RefreshToken) -> Tokens:
        return Tokens(
            player=player_of(account),
            access_token=issue_token(
                self._keys.current.private, account.player_id, token.sign_in_id, self._token_seconds
            ),
            access_token_lifetime=duration(round(self._token_seconds * 1000)),
            refresh_token=str(token),
        )
