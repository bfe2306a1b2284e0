"""The account service's queries."""

from collections.abc import Sequence
from typing import NamedTuple

import asyncpg

from t3hex.refusals import Reason, Refusal
from t3hex_account.names import folded
from t3hex_runtime.postgres import Database

_IDLE_LIFETIME = "interval '400 days'"
_RETRY_WINDOW = "interval '5 minutes'"

_BEGIN_SIGN_IN = f"""
INSERT INTO account.sign_ins VALUES ($1, $2, $3, now(), now() + {_IDLE_LIFETIME})
ON CONFLICT (sign_in_id) DO UPDATE SET expire_time = excluded.expire_time
WHERE (sign_ins.player_id, sign_ins.refresh_hash) = ($2, $3)
    AND sign_ins.create_time > now() - {_RETRY_WINDOW} AND sign_ins.expire_time > now()
RETURNING true
"""
_REFRESH = f"""
UPDATE account.sign_ins SET refresh_hash = $3, expire_time = now() + {_IDLE_LIFETIME}
FROM account.accounts
WHERE sign_in_id = $1 AND refresh_hash IN ($2, $3) AND expire_time > now()
    AND accounts.player_id = sign_ins.player_id
RETURNING accounts.player_id, name, password_hash
"""
_NAME_ACCOUNT = """
INSERT INTO account.accounts VALUES ($1, $2, $3, $4)
ON CONFLICT (player_id) DO UPDATE SET name = $2, folded_name = $3, password_hash = $4
WHERE accounts.name IS NULL
RETURNING true
"""
_ACCOUNTS = "SELECT player_id, name, password_hash FROM account.accounts WHERE "


class Account(NamedTuple):
    player_id: str
    name: str | None = None
    password_hash: str | None = None


class SignIn(NamedTuple):
    sign_in_id: str
    refresh_hash: bytes


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def accounts(self, player_ids: Sequence[str]) -> dict[str, Account]:
        rows = await self._database.rows(_ACCOUNTS + "player_id = ANY($1)", player_ids)
        return {row[0]: Account(*row) for row in rows}

    async def account_named(self, name: str) -> Account | None:
        row = await self._database.row(_ACCOUNTS + "folded_name = $1", folded(name))
        return None if row is None else Account(*row)

    async def holder_of(self, sign_in: SignIn) -> str | None:
        query = "SELECT player_id FROM account.sign_ins WHERE sign_in_id = $1"
        player_id: str | None = await self._database.value(query, sign_in.sign_in_id)
        return player_id

    async def sign_in(self, player_id: str, sign_in: SignIn, *, create_guest: bool = False) -> None:
        async with self._database.transaction() as connection:
            if create_guest:
                await connection.execute(
                    "INSERT INTO account.accounts VALUES ($1) ON CONFLICT DO NOTHING", player_id
                )
            if not await connection.fetchval(
                _BEGIN_SIGN_IN, sign_in.sign_in_id, player_id, sign_in.refresh_hash
            ):
                raise _request_id_reused()

    async def register(self, player_id: str, name: str, password_hash: str, sign_in: SignIn) -> None:
        """Names a guest, or makes a new account with that name."""
        async with self._database.transaction() as connection:
            try:
                named = await connection.fetchval(_NAME_ACCOUNT, player_id, name, folded(name), password_hash)
            except asyncpg.UniqueViolationError:
                raise Refusal(Reason.NAME_TAKEN, f"The name {name} is taken. Choose another.") from None
            if not named:
                raise Refusal(
                    Reason.ALREADY_REGISTERED, "This account has a name already. Sign out to make another."
                )
            if not await connection.fetchval(
                _BEGIN_SIGN_IN, sign_in.sign_in_id, player_id, sign_in.refresh_hash
            ):
                raise _request_id_reused()

    async def refresh(self, old: SignIn, new: SignIn) -> Account | None:
        """Also succeeds when `new` is in place already, which is a retry."""
        row = await self._database.row(_REFRESH, old.sign_in_id, old.refresh_hash, new.refresh_hash)
        return None if row is None else Account(*row)

    async def sign_out(self, sign_in: SignIn) -> None:
        query = "UPDATE account.sign_ins SET expire_time = now() WHERE sign_in_id = $1 AND refresh_hash = $2"
        await self._database.rows(query, *sign_in)

    async def forget_old_sign_ins(self) -> None:
        await self._database.rows("DELETE FROM account.sign_ins WHERE expire_time < now() - interval '1 day'")


def _request_id_reused() -> Refusal:
    return Refusal(Reason.REQUEST_ID_REUSED, "That request id has been used. Send a fresh UUID.")
