"""Sign-in as a guest, by password or by an outside identity, with registration, recovery and token refresh."""

import hmac
from collections.abc import Callable

from t3hex.ids import derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.times import duration
from t3hex.v1.account_pb2 import Tokens
from t3hex_account.identities import Identity
from t3hex_account.names import checked_name, names_for
from t3hex_account.passwords import Passwords
from t3hex_account.players import player_of
from t3hex_account.recovery_codes import recovery_code, recovery_hash
from t3hex_account.refresh_tokens import RefreshToken
from t3hex_account.sign_ins import SignIns
from t3hex_account.store import Account, Store, already_registered, require_active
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

    def recovery_code(self, player_id: str, request_id: str) -> str:
        """The code that goes with the password that a request sets."""
        return recovery_code(self._refresh_key, player_id, request_id)

    async def signed_in_by(self, request_id: str) -> Account | None:
        """The account that an earlier try of a request signed in."""
        player_id = await self._sign_ins.player_id_of(self._first_token(request_id).stored)
        return await self._store.account(player_id) if player_id else None

    async def sign_in_as_guest(self, request_id: str) -> Tokens:
        self._require_disk()
        return await self.begin(Account(self._new_player_id(request_id)), request_id)

    async def register(
        self, request_id: str, name: str, password: str, guest_id: str, *, bot: bool
    ) -> Tokens:
        """A bot is a new account and never the guest's, so that it can have no rated game."""
        self._require_disk()
        if bot and guest_id and not (await self._store.account(guest_id)).guest:
            raise already_registered()
        player_id = guest_id if guest_id and not bot else self._new_player_id(request_id)
        new = Account(player_id, checked_name(name), bot=bot)
        account, token = await self._with_password(new, password, request_id), self._first_token(request_id)
        try:
            await self._store.register(account, token.stored)
        except Refusal:
            if not ((first := await self.signed_in_by(request_id)) and first.password_hash):
                raise
            return await self.sign_in(request_id, name, password)
        return self._tokens(account, token)

    async def sign_in(self, request_id: str, name: str, password: str) -> Tokens:
        account = await self._store.account_signing_in_as(name)
        if (
            not await self._passwords.matches(account.password_hash if account else None, password)
            or account is None
        ):
            raise _wrong("password")
        return await self.begin(account, request_id)

    async def change_password(self, request_id: str, name: str, password: str, new_password: str) -> Tokens:
        account = await self._store.account_signing_in_as(name)
        proven = await self._passwords.matches(account.password_hash if account else None, password)
        return await self._replace_password(
            request_id, name, account if proven else None, new_password, "password"
        )

    async def recover(self, request_id: str, name: str, code: str, new_password: str) -> Tokens:
        account = await self._store.account_signing_in_as(name)
        proven = account and hmac.compare_digest(account.recovery_hash or b"", recovery_hash(code))
        return await self._replace_password(
            request_id, name, account if proven else None, new_password, "recovery code"
        )

    async def sign_in_as(self, request_id: str, identity: Identity, guest_id: str = "") -> Tokens:
        """Signs in an outside identity. A site's player follows the site's changes of name."""
        site_name = identity.wanted_name if identity.site else ""
        if (account := await self._store.account_known_as(identity.open_id)) is None:
            self._require_disk()
            player_id = guest_id or self._new_player_id(request_id)
            new = Account(
                player_id, open_id=identity.open_id, site=identity.site, site_name=site_name, bot=identity.bot
            )
            names = names_for(identity.wanted_name, player_id)
            try:
                await self._store.register(new, self._first_token(request_id).stored, names)
            except Refusal:
                if (account := await self._store.account_known_as(identity.open_id)) is None:
                    raise
            account = account or await self._store.account(player_id)
        elif identity.bot and not account.bot:
            raise Refusal(
                Reason.BAD_REQUEST, "That user is a person. Give the bot an external id of its own."
            )
        elif site_name not in ("", account.site_name):
            await self._store.follow_site(
                account.player_id, site_name, names_for(site_name, account.player_id)
            )
            account = await self._store.account(account.player_id)
        return await self.begin(account, request_id)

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

    async def delete(self, player_id: str, password: str) -> None:
        stored = require_active(await self._store.account(player_id)).password_hash
        if stored and not await self._passwords.matches(stored, password):
            raise Refusal(Reason.WRONG_NAME_OR_PASSWORD, "The password is wrong.")
        await self._store.erase(player_id)

    async def begin(self, account: Account, request_id: str) -> Tokens:
        await self._store.sign_in(account, (token := self._first_token(request_id)).stored)
        return self._tokens(account, token)

    async def _replace_password(
        self, request_id: str, name: str, proven: Account | None, new_password: str, proof: str
    ) -> Tokens:
        if await self.signed_in_by(request_id):
            return await self.sign_in(request_id, name, new_password)
        if proven is None:
            raise _wrong(proof)
        changed, token = (
            await self._with_password(proven, new_password, request_id),
            self._first_token(request_id),
        )
        await self._store.sign_in(proven, token.stored, changed=changed)
        return self._tokens(changed, token)

    async def _with_password(self, account: Account, password: str, request_id: str) -> Account:
        return account._replace(
            password_hash=await self._passwords.hash(password),
            recovery_hash=recovery_hash(self.recovery_code(account.player_id, request_id)),
        )

    def _first_token(self, request_id: str) -> RefreshToken:
        return RefreshToken.first(self._refresh_key, request_id)

    def _new_player_id(self, request_id: str) -> str:
        return derive_id("player", self._first_token(request_id).secret)

    def _tokens(self, account: Account, token: RefreshToken) -> Tokens:
        key, seconds = self._keys.current.private, self._token_seconds
        return Tokens(
            player=player_of(account),
            access_token=issue_token(
                key, account.player_id, token.sign_in_id, seconds, account.site, bot=account.bot
            ),
            access_token_lifetime=duration(round(seconds * 1000)),
            refresh_token=str(token),
        )


def _wrong(proof: str) -> Refusal:
    return Refusal(Reason.WRONG_NAME_OR_PASSWORD, f"The name or the {proof} is wrong.")
