"""Which bot accounts are online. Each renews a lease by a call of its own, which no proxy can answer for it."""

from t3hex.v1.matchmaker_pb2 import DECLINE_REASON_OFFLINE, BotLimits, OnlineBot
from t3hex_runtime.postgres.database import Database

_MOST_LISTED, _MOST_OF_ONE_ADDRESS = 100, 10

_ANNOUNCE = """
INSERT INTO matchmaker.bots VALUES ($1, $2, $3, $4, now(), now() + interval '20 seconds')
ON CONFLICT (player_id) DO UPDATE SET address = $2, limits = $3, busy = $4, expire_time = excluded.expire_time
"""
_ONLINE = f"""
SELECT player_id, limits, busy FROM (
    SELECT *, row_number() OVER (PARTITION BY address ORDER BY create_time, player_id) AS place
    FROM matchmaker.bots WHERE expire_time > now()
) AS online WHERE place <= {_MOST_OF_ONE_ADDRESS} ORDER BY create_time, player_id LIMIT {_MOST_LISTED}
"""
_DECLINE_FOR_THE_OFFLINE = """
UPDATE matchmaker.seeks SET state = 'declined', decline_reason = $1 WHERE seek_id IN (
    SELECT seek_id FROM matchmaker.seeks
    WHERE state = 'waiting' AND invitee_id IN (SELECT player_id FROM matchmaker.bots WHERE expire_time <= now())
    FOR UPDATE SKIP LOCKED
)
"""


class Bots:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def announce(self, player_id: str, address: str, limits: BotLimits, *, busy: bool) -> None:
        await self._database.rows(_ANNOUNCE, player_id, address, limits.SerializeToString(), busy)

    async def withdraw(self, player_id: str) -> None:
        await self._database.rows(
            "UPDATE matchmaker.bots SET expire_time = now() WHERE player_id = $1", player_id
        )

    async def online(self) -> list[OnlineBot]:
        return [
            OnlineBot(player_id=player_id, limits=BotLimits.FromString(limits), busy=busy)
            for player_id, limits, busy in await self._database.rows(_ONLINE)
        ]

    async def has(self, player_id: str) -> bool:
        return bool(await self._database.rows("SELECT FROM matchmaker.bots WHERE player_id = $1", player_id))

    async def decline_for_the_offline(self) -> None:
        await self._database.rows(_DECLINE_FOR_THE_OFFLINE, DECLINE_REASON_OFFLINE)

    async def forget_old(self) -> None:
        await self._database.rows("DELETE FROM matchmaker.bots WHERE expire_time < now() - interval '1 day'")
