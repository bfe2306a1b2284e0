"""The account service's queries on accounts."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import asyncpg

from t3hex.refusals import Reason, Refusal
from t3hex_account import sign_ins
from t3hex_account.names import folded
from t3hex_account.sign_ins import SignIn
from t3hex_runtime.postgres.database import Connection, Database

_ACCOUNTS = "SELECT player_id, name, password_hash, open_id, banned, erased FROM account.accounts WHERE "
_CREATE = "INSERT INTO account.accounts VALUES ($1) ON CONFLICT DO NOTHING"
_CLAIM = """
UPDATE account.accounts SET name = $2, folded_name = $3, password_hash = $4, open_id = $5
WHERE player_id = $1 AND password_hash IS NULL AND open_id IS NULL RETURNING true
"""
_ERASE = """
UPDATE account.accounts SET name = NULL, folded_name = NULL, password_hash = NULL, open_id = NULL, erased = true,
    shut_out_time = now()
WHERE player_id = $1 RETURNING true
"""
_BAN = "UPDATE account.accounts SET banned = $2, shut_out_time = now() WHERE player_id = $1 RETURNING true"
# A change is timed when its transaction begins but visible only at commit, so the time ranges overlap.
_SHUT_OUT = """
SELECT player_id, banned OR erased FROM account.accounts
WHERE shut_out_time > coalesce($1::timestamptz - interval '15 s', '-infinity')
"""
_SET_PASSWORD = "UPDATE account.accounts SET password_hash = $2 WHERE player_id = $1"


class Account(NamedTuple):
    player_id: str
    name: str | None = None
    password_hash: str | None = None
    open_id: str | None = None
    banned: bool = False
    erased: bool = False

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

    async def account_named(self, name: str) -> Account | None:
        row = await self._database.row(_ACCOUNTS + "folded_name = $1", folded(name))
        return None if row is None else Account(*row)

    async def account_known_as(self, open_id: str) -> Account | None:
        row = await self._database.row(_ACCOUNTS + "open_id = $1", open_id)
        return None if row is None else Account(*row)

    async def sign_in(
        self, account: Account, sign_in: SignIn, *, new_password_hash: str | None = None
    ) -> None:
        """Makes the account if it is a new guest's. A new password ends every other sign-in."""
        async with self._database.transaction() as connection:
            held = await _locked_account(connection, account.player_id)
            if held.password_hash != account.password_hash:
                raise Refusal(Reason.WRONG_NAME_OR_PASSWORD, "The name or the password is wrong.")
            if new_password_hash:
                await connection.execute(_SET_PASSWORD, account.player_id, new_password_hash)
                await sign_ins.end_all(connection, account.player_id, but=sign_in.sign_in_id)
            await sign_ins.begin(connection, account.player_id, sign_in)

    async def register(self, account: Account, sign_in: SignIn) -> None:
        """Gives a guest or a new account its name, and its password or OpenID identity."""
        player_id, name, password_hash, open_id, *_ = account
        async with self._database.transaction() as connection:
            await _locked_account(connection, player_id)
            try:
                claimed = await connection.fetchval(
                    _CLAIM, player_id, name, name and folded(name), password_hash, open_id
                )
            except asyncpg.UniqueViolationError:
                raise Refusal(
                    Reason.NAME_TAKEN, f"The name {name} is taken, or looks like one that is. Choose another."
                ) from None
            if not claimed:
                raise Refusal(
                    Reason.ALREADY_REGISTERED, "This account is registered. Sign out to make another."
                )
            await sign_ins.begin(connection, player_id, sign_in)

    async def set_ban(self, player_id: str, *, banned: bool) -> None:
        await self._shut_out(player_id, _BAN, banned, end_sign_ins=banned)

    async def erase(self, player_id: str) -> None:
        await self._shut_out(player_id, _ERASE, end_sign_ins=True)

    async def shut_out_since(self, time: datetime | None) -> dict[str, bool]:
        return {row[0]: row[1] for row in await self._database.rows(_SHUT_OUT, time)}

    async def _shut_out(self, player_id: str, query: str, *arguments: object, end_sign_ins: bool) -> None:
        async with self._database.transaction() as connection:
            if not await connection.fetchval(query, player_id, *arguments):
                raise Refusal(Reason.PLAYER_NOT_FOUND, f"There is no account {player_id}.")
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
