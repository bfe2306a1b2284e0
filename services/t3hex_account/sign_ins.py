"""The account service's queries on sign-ins."""

from datetime import datetime
from typing import NamedTuple

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.postgres.database import Connection, Database

_IDLE_LIFETIME = "interval '400 days'"
_BEGIN = f"""
INSERT INTO account.sign_ins VALUES ($1, $2, $3, now(), now() + {_IDLE_LIFETIME})
ON CONFLICT (sign_in_id) DO UPDATE SET expire_time = excluded.expire_time
WHERE (sign_ins.player_id, sign_ins.refresh_hash) = ($2, $3)
    AND sign_ins.create_time > now() - interval '5 minutes' AND sign_ins.expire_time > now()
RETURNING true
"""
# The expiry moves once a day. A refresh then changes no indexed column, and its row's space is reused at once.
_REFRESH = f"""
UPDATE account.sign_ins
SET refresh_hash = $3, previous_hash = $2, generation = $4 + 1,
    expire_time = date_trunc('day', now()) + {_IDLE_LIFETIME}
WHERE sign_in_id = $1 AND (refresh_hash IN ($2, $3) OR ($5 AND generation < $4)) AND expire_time > now()
RETURNING true
"""
_END = "UPDATE account.sign_ins SET expire_time = now() WHERE expire_time > now() AND "
_CURRENT = "FROM account.sign_ins WHERE player_id = $1 AND expire_time > now()"
_MOST_AT_A_SITE = 100
# A sign-in's end is timed when its transaction begins but visible only at commit, so the time ranges overlap.
_ENDED = """
SELECT now(), array(
    SELECT sign_in_id FROM account.sign_ins WHERE expire_time <= now()
    AND expire_time > greatest($1::timestamptz - interval '15 s', now() - ($2::float + 60) * interval '1 s')
)
"""


class SignIn(NamedTuple):
    sign_in_id: str
    refresh_hash: bytes


async def begin(connection: Connection, player_id: str, sign_in: SignIn) -> None:
    if not await connection.fetchval(_BEGIN, sign_in.sign_in_id, player_id, sign_in.refresh_hash):
        raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has been used. Send a fresh UUID.")


async def end_all(connection: Connection, player_id: str, *, but: str = "") -> None:
    await connection.execute(_END + "player_id = $1 AND sign_in_id <> $2", player_id, but)


async def end_oldest(connection: Connection, player_id: str) -> None:
    """A site may sign its user in at every page load, so only their latest sign-ins last."""
    await connection.execute(
        f"{_END} sign_in_id IN (SELECT sign_in_id {_CURRENT} ORDER BY create_time DESC OFFSET {_MOST_AT_A_SITE})",
        player_id,
    )


class SignIns:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def player_id_of(self, sign_in: SignIn) -> str:
        query = "SELECT player_id FROM account.sign_ins WHERE sign_in_id = $1"
        return str(await self._database.value(query, sign_in.sign_in_id) or "")

    async def times_of(self, player_id: str) -> list[datetime]:
        return [
            row[0]
            for row in await self._database.rows(f"SELECT create_time {_CURRENT} ORDER BY 1", player_id)
        ]

    async def refresh(self, old: SignIn, new: SignIn, generation: int, *, genuine: bool) -> bool:
        """Rotates a refresh token. A retry succeeds, as does a token that is newer than a restored database.

        A retry that a later refresh has overtaken fails. Any other reuse suggests theft, and ends the sign-in.
        """
        if await self._database.value(_REFRESH, *old, new.refresh_hash, generation, genuine):
            return True
        if genuine:
            await self._database.rows(_END + "sign_in_id = $1 AND previous_hash <> $2", *new)
        return False

    async def end(self, sign_in: SignIn) -> None:
        await self._database.rows(_END + "sign_in_id = $1 AND refresh_hash = $2", *sign_in)

    async def ended_since(self, time: datetime | None, token_seconds: float) -> tuple[datetime, list[str]]:
        [(now, sign_in_ids)] = await self._database.rows(_ENDED, time, token_seconds)
        return now, sign_in_ids

    async def forget_old(self) -> None:
        await self._database.rows("DELETE FROM account.sign_ins WHERE expire_time < now() - interval '1 day'")
