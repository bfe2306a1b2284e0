"""Signing in, in each of its ways, and signing out."""

from collections.abc import Sequence

from t3hex.ids import derive_id
from t3hex.log.seals import PrivateKey
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import Zen
from t3hex.times import duration
from t3hex.v1.account_pb2 import Player, Tokens
from t3hex_account.names import checked_name, guest_name
from t3hex_account.passwords import Passwords
from t3hex_account.refresh_tokens import RefreshToken
from t3hex_account.store import Account, Store
from t3hex_runtime.callers import issue_token


class Accounts:
    def __init__(
        self, store: Store, passwords: Passwords, key: bytes, token_seconds: float, *, guests: bool
    ) -> None:
        self._store = store
        self._passwords = passwords
        self._key = key
        self._signing_key = PrivateKey(key)
        self._token_seconds = token_seconds
        self._guests = guests

    async def sign_in_as_guest(self, request_id: str) -> Tokens:
        if not self._guests:
            raise Refusal(Reason.GUESTS_DISABLED, "This server takes no guests. Register, or sign in.")
        token = RefreshToken.first(self._key, request_id)
        account = Account(derive_id("player", token.secret))
        await self._store.sign_in(account.player_id, token.stored, create_guest=True)
        return self._tokens(account, token)

    async def register(self, request_id: str, name: str, password: str, guest_id: str) -> Tokens:
        token = RefreshToken.first(self._key, request_id)
        account = Account(guest_id or derive_id("player", token.secret), name := checked_name(name))
        try:
            await self._store.register(
                account.player_id, name, await self._passwords.hash(password), token.stored
            )
        except Refusal:
            if await self._store.holder_of(token.stored) != account.player_id:
                raise
            # The first try of this very request went through.
            return await self.sign_in(request_id, name, password)
        return self._tokens(account, token)

    async def sign_in(self, request_id: str, name: str, password: str) -> Tokens:
        account = await self._store.account_named(name)
        matches = await self._passwords.matches(account.password_hash if account else None, password)
        if account is None or not matches:
            raise Refusal(Reason.WRONG_NAME_OR_PASSWORD, "The name or the password is wrong.")
        token = RefreshToken.first(self._key, request_id)
        await self._store.sign_in(account.player_id, token.stored)
        return self._tokens(account, token)

    async def refresh(self, request_id: str, old: RefreshToken) -> Tokens:
        new = old.next(self._key, request_id)
        if (account := await self._store.refresh(old.stored, new.stored)) is None:
            raise Refusal(Reason.SIGNED_OUT, "That sign-in has ended. Sign in again.")
        return self._tokens(account, new)

    async def sign_out(self, token: RefreshToken) -> None:
        await self._store.sign_out(token.stored)

    async def players(self, player_ids: Sequence[str]) -> list[Player]:
        known = {id: _player(account) for id, account in (await self._store.accounts(player_ids)).items()}
        known |= {
            zen.player_id: Player(player_id=zen.player_id, display_name=zen.display_name) for zen in Zen
        }
        return [known[player_id] for player_id in player_ids if player_id in known]

    async def player(self, player_id: str) -> Player:
        for player in await self.players([player_id]):
            return player
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"There is no player {player_id}.")

    async def player_named(self, name: str) -> Player:
        if (account := await self._store.account_named(name)) is None:
            raise Refusal(Reason.PLAYER_NOT_FOUND, f"There is no player called {quoted(name)}.")
        return _player(account)

    def _tokens(self, account: Account, token: RefreshToken) -> Tokens:
        return Tokens(
            player=_player(account),
            access_token=issue_token(
                self._signing_key, account.player_id, token.sign_in_id, self._token_seconds
            ),
            access_token_lifetime=duration(round(self._token_seconds * 1000)),
            refresh_token=str(token),
        )


def _player(account: Account) -> Player:
    name = account.name or guest_name(account.player_id)
    return Player(player_id=account.player_id, display_name=name, guest=account.name is None)
