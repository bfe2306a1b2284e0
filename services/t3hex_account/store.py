"""The account service's queries on accounts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import asyncpg

from t3hex.refusals import Reason, Refusal
from t3hex_account import sign_ins
from t3hex_account.names import folded, look_alike
from t3hex_account.sign_ins import SignIn
from t3hex_runtime.postgres.database import Connection, Database

_ACCOUNTS = """
SELECT player_id, name, password_hash, recovery_hash, open_id, site, site_name, bot, banned OR site_banned,
    erased, create_time
FROM account.accounts WHERE
"""
_CREATE = "INSERT INTO account.accounts VALUES ($1) ON CONFLICT DO NOTHING"
_CLAIM = """
UPDATE account.accounts SET password_hash = $2, recovery_hash = $3, open_id = $4, site = $5, site_name = $6, bot = $7
WHERE player_id = $1
"""
_SET_NAME = """
UPDATE account.accounts SET name = $2, folded_name = $3, look_alike = $4 WHERE player_id = $1
AND NOT EXISTS (SELECT FROM account.accounts WHERE player_id = lower($2))
AND NOT EXISTS (SELECT FROM account.removed_names WHERE folded_name IN ($3, $4)) RETURNING true
"""
# `$2` is the name that the operator gives instead, which may be one that they took away before.
_REMOVE_NAME = """
WITH given_back AS (DELETE FROM account.removed_names WHERE player_id = $1 AND folded_name = $2), removed AS (
    INSERT INTO account.removed_names SELECT folded_name, $1 FROM account.accounts
    WHERE player_id = $1 AND folded_name <> $2
)
UPDATE account.accounts SET name = NULL, folded_name = NULL, look_alike = NULL WHERE player_id = $1
"""
_ONCE_NAMED = "player_id = (SELECT player_id FROM account.removed_names WHERE folded_name = $1)"
_ERASE = """
WITH forgotten AS (DELETE FROM account.removed_names WHERE player_id = $1)
UPDATE account.accounts SET name = NULL, folded_name = NULL, look_alike = NULL, site_name = '',
    password_hash = NULL, recovery_hash = NULL, erased = true, shut_out_time = now()
WHERE player_id = $1 RETURNING true
"""
_BAN = "UPDATE account.accounts SET {} = $2, shut_out_time = now() WHERE player_id = $1 RETURNING true"
# An erased account keeps its outside identity for just as long as that is banned.
_FORGET_IDENTITY = """
UPDATE account.accounts SET open_id = NULL WHERE player_id = $1 AND erased AND NOT (banned OR site_banned)
"""
# A change is timed when its transaction begins but visible only at commit, so the time ranges overlap.
_SHUT_OUT = """
SELECT player_id, banned OR site_banned OR erased FROM account.accounts
WHERE shut_out_time > coalesce($1::timestamptz - interval '15 s', '-infinity')
"""
_SET_PASSWORD = "UPDATE account.accounts SET password_hash = $2, recovery_hash = $3 WHERE player_id = $1"
_SET_RECOVERY = """
UPDATE account.accounts SET recovery_hash = $2 WHERE player_id = $1 AND password_hash IS NOT NULL RETURNING true
"""


class Account(NamedTuple):
    """`open_id` is a hash of an identity at an OpenID issuer, or at a site."""

    player_id: str
    name: str | None = None
    password_hash: str | None = None
    recovery_hash: bytes | None = None
    open_id: str | None = None
    site: str = ""
    site_name: str = ""
    bot: bool = False
    banned: bool = False
    erased: bool = False
    create_time: datetime | None = None

    @property
    def guest(self) -> bool:
        return not (self.password_hash or self.open_id or self.erased)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def accounts(self, player_ids: Sequence[str]) -> list[Account]:
        return [
            Account(*row) for row in await self._database.rows(_ACCOUNTS + "player_id = ANY($1)", player_ids)
        ]

    async def account(self, player_id: str) -> Account:
        for account in await self.accounts([player_id]):
            return account
        raise _not_found(player_id)

    async def account_named(self, name: str) -> Account | None:
        return await self._account_where("folded_name = $1", folded(name))

    async def account_signing_in_as(self, name: str) -> Account | None:
        return await self.account_named(name) or await self._account_where(_ONCE_NAMED, folded(name))

    async def account_known_as(self, open_id: str) -> Account | None:
        return await self._account_where("open_id = $1", open_id)

    async def sign_in(self, account: Account, sign_in: SignIn, *, changed: Account | None = None) -> None:
        """Makes the account if it is a new guest's. A `changed` password ends every other sign-in."""
        async with self._database.transaction() as connection:
            held = await _locked_account(connection, account.player_id)
            if (held.password_hash, held.open_id) != (account.password_hash, account.open_id):
                raise Refusal(Reason.WRONG_NAME_OR_PASSWORD, "The name or the password is wrong.")
            if changed:
                await connection.execute(
                    _SET_PASSWORD, account.player_id, changed.password_hash, changed.recovery_hash
                )
                await sign_ins.end_all(connection, account.player_id, but=sign_in.sign_in_id)
            await sign_ins.begin(connection, account.player_id, sign_in)
            if account.site:
                await sign_ins.end_oldest(connection, account.player_id)

    async def register(self, account: Account, sign_in: SignIn, names: Iterable[str] = ()) -> None:
        """Gives a guest or a new account its password or outside identity, and ends its sign-ins as a guest.

        It must get `account.name`. Without that, it gets the first of `names` that is free, if any is.
        """
        player_id, name, *credentials = account[:8]
        async with self._database.transaction() as connection:
            if not (await _locked_account(connection, player_id)).guest:
                raise already_registered()
            try:
                await connection.execute(_CLAIM, player_id, *credentials)
            except asyncpg.UniqueViolationError:
                raise already_registered() from None
            await (
                _set_name(connection, player_id, name) if name else _try_names(connection, player_id, names)
            )
            await sign_ins.end_all(connection, player_id, but=sign_in.sign_in_id)
            await sign_ins.begin(connection, player_id, sign_in)

    async def rename(self, player_id: str, name: str, *, forced: bool = False) -> None:
        async with self._database.transaction() as connection:
            [row] = await connection.fetch(_ACCOUNTS + "player_id = $1 FOR UPDATE", player_id)
            if (account := Account(*row)).guest or account.erased:
                raise Refusal(Reason.BAD_REQUEST, "Only a registered player has a name to change.")
            if forced:
                await connection.execute(_REMOVE_NAME, player_id, folded(name))
            if name:
                await _set_name(connection, player_id, name)

    async def follow_site(self, player_id: str, site_name: str, names: Iterable[str]) -> None:
        """Takes up a name that the player's site has changed."""
        async with self._database.transaction() as connection:
            await _locked_account(connection, player_id)
            query = "UPDATE account.accounts SET site_name = $2 WHERE player_id = $1"
            await connection.execute(query, player_id, site_name)
            await _try_names(connection, player_id, names)

    async def set_recovery_hash(self, player_id: str, recovery_hash: bytes) -> None:
        if not await self._database.value(_SET_RECOVERY, player_id, recovery_hash):
            raise Refusal(Reason.BAD_REQUEST, f"Player {player_id} has no password to recover.")

    async def set_ban(self, player_id: str, *, banned: bool, by_site: bool = False) -> None:
        query = _BAN.format("site_banned" if by_site else "banned")
        await self._shut_out(player_id, query, banned, end_sign_ins=banned)

    async def erase(self, player_id: str) -> None:
        await self._shut_out(player_id, _ERASE, end_sign_ins=True)

    async def shut_out_since(self, time: datetime | None) -> dict[str, bool]:
        return {row[0]: row[1] for row in await self._database.rows(_SHUT_OUT, time)}

    async def sign_out_everywhere(self, player_id: str) -> None:
        async with self._database.transaction() as connection:
            await sign_ins.end_all(connection, player_id)

    async def _account_where(self, condition: str, value: str) -> Account | None:
        row = await self._database.row(_ACCOUNTS + condition, value)
        return None if row is None else Account(*row)

    async def _shut_out(self, player_id: str, query: str, *arguments: object, end_sign_ins: bool) -> None:
        async with self._database.transaction() as connection:
            if not await connection.fetchval(query, player_id, *arguments):
                raise _not_found(player_id)
            await connection.execute(_FORGET_IDENTITY, player_id)
            if end_sign_ins:
                await sign_ins.end_all(connection, player_id)


def require_active(account: Account) -> Account:
    if account.banned:
        raise Refusal(Reason.BANNED, "This account is banned.")
    if account.erased:
        raise Refusal(Reason.SIGNED_OUT, "This account has been erased.")
    return account


async def _locked_account(connection: Connection, player_id: str) -> Account:
    """Creates the account if need be and locks it, so that a sign-in cannot race a ban or a password change."""
    await connection.execute(_CREATE, player_id)
    [row] = await connection.fetch(_ACCOUNTS + "player_id = $1 FOR UPDATE", player_id)
    return require_active(Account(*row))


async def _set_name(connection: Connection, player_id: str, name: str) -> None:
    with suppress(asyncpg.UniqueViolationError):
        async with connection.transaction():
            if await connection.fetchval(_SET_NAME, player_id, name, folded(name), look_alike(name)):
                return
    raise Refusal(Reason.NAME_TAKEN, f"The name {name} is taken, or looks like one that is. Choose another.")


async def _try_names(connection: Connection, player_id: str, names: Iterable[str]) -> None:
    for name in names:
        with suppress(Refusal):
            await _set_name(connection, player_id, name)
            return


def already_registered() -> Refusal:
    return Refusal(Reason.ALREADY_REGISTERED, "This account is registered. Sign out to make another.")


def _not_found(player_id: str) -> Refusal:
    return Refusal(Reason.PLAYER_NOT_FOUND, f"There is no account {player_id}.")
