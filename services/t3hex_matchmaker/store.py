"""The matchmaker's queries. A seek leaves `waiting` once, by whichever statement locks its row first."""

from collections.abc import Collection, Mapping, Sequence
from itertools import permutations

from t3hex.refusals import Reason, Refusal
from t3hex_matchmaker.by_name.screening import require_welcome
from t3hex_matchmaker.challenges import Challenge
from t3hex_matchmaker.fair_play.farming import UNRATED, Record, may_be_rated, may_win
from t3hex_matchmaker.fair_play.seats import NEWCOMER
from t3hex_matchmaker.pairing import Pair, on_trial
from t3hex_matchmaker.seeks import Seek, is_rated
from t3hex_runtime.postgres.database import Database, columns
from t3hex_runtime.telemetry.metrics import Measure

_SEEK = """
seek_id, player_id, pools, ratings, code, rematch_of, state,
date_part('epoch', create_time), coalesce(date_part('epoch', seen_time), 0),
coalesce(match_id, ''), coalesce(match_pool, ''), coalesce(opponent_id, ''), unrated_reason, address,
coalesce(invitee_id, ''), decline_reason
"""
_SELECT = f"SELECT {_SEEK} FROM matchmaker.seeks WHERE "
_LEASED = "state = 'waiting' AND seen_time > now() - interval '1.5 seconds'"

_LOCK_PLAYER = "SELECT pg_advisory_xact_lock(hashtext('seek ' || $1))"
_EARLIER = _SELECT + "seek_id = $1 OR (state = 'matched' AND rematch_of = $3 AND player_id = $2)"
_REPLACE = "UPDATE matchmaker.seeks SET state = 'replaced' WHERE player_id = $1 AND state = 'waiting'"
_INSERT = f"""
INSERT INTO matchmaker.seeks (seek_id, player_id, pools, ratings, code, rematch_of, address, invitee_id)
VALUES ($1, $2, $3, $4, $5, $6, $7, nullif($8, '')) RETURNING {_SEEK}
"""
_HOLD_POOLS = """
WITH let_go AS (
    DELETE FROM matchmaker.pairers WHERE pool IN (
        SELECT pool FROM matchmaker.pairers
        WHERE pool <> ALL($2) AND (replica = $1 OR seen_time < now() - interval '1 hour') FOR UPDATE SKIP LOCKED
    )
)
INSERT INTO matchmaker.pairers SELECT pool, $1 FROM unnest($2::text[]) AS pool ORDER BY pool
ON CONFLICT (pool) DO UPDATE SET replica = $1, seen_time = now()
WHERE pairers.replica = $1 OR pairers.seen_time < now() - interval '1 second'
RETURNING pool
"""
_PAIRABLE = f"""
SELECT {_SEEK}, {NEWCOMER.format("seeks.player_id")} FROM matchmaker.seeks
WHERE {_LEASED} AND code IS NULL AND pools && $1
"""
_RENEW_LEASES = """
UPDATE matchmaker.seeks SET seen_time = CASE WHEN seek_id = ANY($1) THEN now() END
WHERE seek_id IN (
    SELECT seek_id FROM matchmaker.seeks
    WHERE seek_id = ANY($1::text[] || $2::text[]) AND state = 'waiting' ORDER BY seek_id FOR UPDATE
)
"""
_MATCH = f"""
WITH leased AS MATERIALIZED (
    SELECT seek_id FROM matchmaker.seeks WHERE seek_id = ANY($1) AND {_LEASED} ORDER BY seek_id FOR UPDATE
), halves AS MATERIALIZED (
    SELECT *, count(*) OVER (PARTITION BY pair) AS present
    FROM unnest(
        $1::text[], $2::integer[], $3::text[], $4::text[], $5::text[], $6::bool[], $7::text[], $8::text[],
        $9::bool[], $10::bool[], $11::bool[]
    ) AS half (
        seek_id, pair, match_id, pool, opponent_id, rated, unrated_reason, standing, on_trial, away, may_decline
    )
    WHERE seek_id = ANY(array(TABLE leased))
), matched AS (
    UPDATE matchmaker.seeks
    SET state = 'matched', match_id = halves.match_id, match_pool = pool, opponent_id = halves.opponent_id,
        unrated_reason = halves.unrated_reason
    FROM halves WHERE seeks.seek_id = halves.seek_id AND present = 2
    RETURNING halves.*, player_id, address, rematch_of
)
INSERT INTO matchmaker.seats
SELECT match_id, player_id, opponent_id, seek_id, address, pool, rated, unrated_reason, standing, on_trial, away,
    may_decline
FROM matched WHERE rematch_of IS NULL
"""
# Two players may accept each other's challenges at once, so both seeks are locked first, in order.
_ACCEPT = f"""
WITH locked AS MATERIALIZED (
    SELECT seek_id FROM matchmaker.seeks
    WHERE (seek_id = $1 OR player_id = $2) AND state = 'waiting' ORDER BY seek_id FOR UPDATE
), accepted AS (
    UPDATE matchmaker.seeks SET state = 'matched', match_id = seek_id, match_pool = pools[1], opponent_id = $2
    WHERE seek_id = $1 AND seek_id = ANY(array(TABLE locked)) AND {_LEASED} RETURNING true
)
UPDATE matchmaker.seeks SET state = 'replaced'
WHERE player_id = $2 AND state = 'waiting' AND EXISTS (TABLE accepted)
"""
_CANCEL = """
UPDATE matchmaker.seeks SET state = 'cancelled' WHERE seek_id = $1 AND player_id = $2 AND state = 'waiting'
"""
_DECLINE = """
UPDATE matchmaker.seeks SET state = 'declined', decline_reason = $3
WHERE seek_id = $1 AND invitee_id = $2 AND state = 'waiting'
"""
_CANCEL_IN_ADVANCE = """
INSERT INTO matchmaker.seeks (seek_id, player_id, pools, ratings, state) VALUES ($1, $2, '{}', '{}', 'cancelled')
ON CONFLICT DO NOTHING
"""
_CHALLENGE = f"SELECT {_SEEK}, ({_LEASED}) IS TRUE FROM matchmaker.seeks WHERE code = $1"
_POOL_SIZES = f"""
SELECT pool, count(*) FROM matchmaker.seeks, unnest(pools) AS pool
WHERE {_LEASED} AND code IS NULL AND rematch_of IS NULL GROUP BY pool
"""
_FORGET = (
    f"DELETE FROM matchmaker.seeks WHERE create_time < now() - interval '1 day' AND ({_LEASED}) IS NOT TRUE"
)
_WAITING = Measure("waiting_seeks", "Seeks, challenges and rematches that are waiting.")


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def open(self, seek: Seek) -> Seek:
        """Stores a new seek, or returns the stored one if this is a retry. That one may already be settled."""
        async with self._database.transaction() as connection:
            await connection.execute(_LOCK_PLAYER, seek.player_id)
            row = await connection.fetchrow(_EARLIER, seek.seek_id, seek.player_id, seek.rematch_of)
            if row is None:
                await connection.execute(_REPLACE, seek.player_id)
                # The seek that was to be replaced may have been this same rematch, matched a moment ago.
                row = await connection.fetchrow(_EARLIER, seek.seek_id, seek.player_id, seek.rematch_of)
            if row is None and seek.invitee_id:
                await require_welcome(connection, seek)
            stored = Seek(
                *(row or (await connection.fetch(_INSERT, *seek[:6], seek.address, seek.invitee_id))[0])
            )
        if stored.pools and not stored.asks_the_same(seek):
            raise Refusal(Reason.REQUEST_ID_REUSED, "That request id has already made a different seek.")
        return stored

    async def renew_leases(self, present: Collection[str], gone: Collection[str]) -> None:
        await self._database.rows(_RENEW_LEASES, list(present), list(gone))

    async def hold_pools(self, replica: str, pools: Collection[str]) -> list[str]:
        """Takes or keeps those of the pools that no other replica holds, and lets go of any others."""
        return [row[0] for row in await self._database.rows(_HOLD_POOLS, replica, list(pools))]

    async def pairable(self, pools: Collection[str]) -> list[Seek]:
        return [Seek(*row).only_in(pools) for row in await self._database.rows(_PAIRABLE, list(pools))]

    async def match(self, pairs: Sequence[Pair], records: Mapping[str, Record]) -> None:
        """Marks the pairs as matched, and settles whether each is rated. Both seeks of a pair change, or neither."""
        halves = []
        for number, pair in enumerate(pairs):
            in_rated_pool = pair.first.open_to_pools and is_rated(pair.pool)
            rated = in_rated_pool and may_be_rated(
                records[pair.first.player_id], records[pair.second.player_id]
            )
            reason = UNRATED if in_rated_pool and not rated else ""
            for own, other in permutations((pair.first, pair.second)):
                record, others = records[own.player_id], records[other.player_id]
                match = pair.match_id, pair.pool, other.player_id, rated, reason
                seat = (
                    on_trial(own, other),
                    own.address != other.address,
                    bool(reason) and may_win(record, others),
                )
                halves.append((own.seek_id, number, *match, others.standing_against(own.player_id), *seat))
        await self._database.rows(_MATCH, *columns(halves, 11))

    async def settled(self, seek_ids: Collection[str]) -> list[Seek]:
        return await self._seeks("seek_id = ANY($1) AND state <> 'waiting'", list(seek_ids))

    async def challenge(self, code: str) -> Challenge:
        rows = await self._database.rows(_CHALLENGE, code)
        return Challenge(Seek(*rows[0][:-1]), rows[0][-1]) if rows else Challenge()

    async def invitations(self, player_id: str | None = None) -> list[Seek]:
        """The waiting seeks that name a player, or by default anyone, oldest first."""
        whom, arguments = ("= $1", [player_id]) if player_id else ("IS NOT NULL", [])
        return await self._seeks(f"{_LEASED} AND invitee_id {whom} ORDER BY create_time", *arguments)

    async def decline(self, seek_id: str, player_id: str, reason: int) -> Seek | None:
        await self._database.rows(_DECLINE, seek_id, player_id, reason)
        return next(iter(await self._seeks("seek_id = $1 AND invitee_id = $2", seek_id, player_id)), None)

    async def rematch_asker(self, game_id: str, *, other_than: str) -> str:
        seeks = await self._seeks(f"{_LEASED} AND rematch_of = $1 AND player_id <> $2", game_id, other_than)
        return seeks[0].player_id if seeks else ""

    async def accept(self, seek_id: str, player_id: str) -> None:
        await self._database.rows(_ACCEPT, seek_id, player_id)

    async def cancel(self, seek_id: str, player_id: str) -> Seek | None:
        await self._database.rows(_CANCEL, seek_id, player_id)
        return next(iter(await self._seeks("seek_id = $1 AND player_id = $2", seek_id, player_id)), None)

    async def cancel_in_advance(self, seek_id: str, player_id: str) -> None:
        """Stores a cancelled seek with no pools, which `open` will find. It does nothing if the seek has arrived."""
        async with self._database.transaction() as connection:
            await connection.execute(_LOCK_PLAYER, player_id)
            await connection.execute(_CANCEL_IN_ADVANCE, seek_id, player_id)

    async def has(self, seek_id: str) -> bool:
        return bool(await self._seeks("seek_id = $1", seek_id))

    async def pool_sizes(self) -> dict[str, int]:
        return {row[0]: row[1] for row in await self._database.rows(_POOL_SIZES)}

    async def measure(self) -> dict[Measure, float]:
        return {
            _WAITING: await self._database.value(f"SELECT count(*) FROM matchmaker.seeks WHERE {_LEASED}")
        }

    async def forget_old_seeks(self) -> None:
        await self._database.rows(_FORGET)

    async def _seeks(self, condition: str, *arguments: object) -> list[Seek]:
        return [Seek(*row) for row in await self._database.rows(_SELECT + condition, *arguments)]
