"""The feed of finished rated games for `rating`. Each is audited first, so that edited rows move no rating."""

import asyncio
import re

from t3hex.audit import Finding, Verdict, audit_log
from t3hex.log.game_log import Step
from t3hex.log.views import game_view
from t3hex.v1.game_pb2 import Game
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.store import Store
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.telemetry.logs import log
from t3hex_runtime.telemetry.metrics import Measure

# A page that is not full reaches as far as games have been numbered.
_FINISHED = """
WITH page AS (
    SELECT finish_order, game_id FROM game.games WHERE finish_order > $1 AND coalesce(crc % $4 = $3, true)
    ORDER BY finish_order LIMIT $2
)
SELECT array_agg(game_id ORDER BY finish_order),
    CASE WHEN count(*) = $2 THEN max(finish_order) ELSE (SELECT last FROM game.finish_counter) END
FROM page
"""
_HOLD_BACK = "INSERT INTO game.uncounted SELECT unnest($1::text[]) ON CONFLICT DO NOTHING"
_DUE_FOR_AUDIT = """
UPDATE game.uncounted SET check_time = now() WHERE game_id IN (
    SELECT game_id FROM game.uncounted WHERE check_time < now() - interval '1 second'
    ORDER BY check_time LIMIT 50 FOR UPDATE SKIP LOCKED
) RETURNING game_id
"""
_RELEASE = """
WITH sound AS (DELETE FROM game.uncounted WHERE game_id = ANY($1) RETURNING game_id)
UPDATE game.games SET finish_order = NULL WHERE game_id IN (TABLE sound)
"""
_UNCOUNTED = Measure(
    "uncounted_games",
    "Finished rated games that fail their audit, or cannot be read.",
    0,
    "Rated games not counted, as they fail their audit or cannot be read: {:,.0f}. 't3hex audit --all' names them.",
)


class Results:
    def __init__(self, database: Database, store: Store, seals: SealKeys) -> None:
        self._database = database
        self._store = store
        self._notes = Notes(database)
        self._seals = seals

    async def after(self, cursor: str, count: int, partition: int, partitions: int) -> tuple[list[Game], str]:
        """Returns a partition's next games and their cursor. One that is held back comes later."""
        if held_back := [row[0] for row in await self._database.rows(_DUE_FOR_AUDIT)]:
            sound, _ = await self._audited(held_back)
            await self._database.rows(_RELEASE, [game.game_id for game in sound])
        [(series, last)] = await self._database.rows(
            "SELECT series::text, last FROM game.order_finished_games()"
        )
        match = re.fullmatch(f"{series} ([0-9]{{1,18}})", cursor)
        after = int(match[1]) if match and int(match[1]) <= last else 0
        [(game_ids, reached)] = await self._database.rows(_FINISHED, after, count, partition, partitions)
        sound, unsound = await self._audited(game_ids) if game_ids else ([], [])
        for verdict in unsound:
            log.error("a finished game fails its audit", game_id=verdict.game_id, verdict=str(verdict))
        if left := set(game_ids or ()) - {game.game_id for game in sound}:
            await self._database.rows(_HOLD_BACK, sorted(left))
        return sound, f"{series} {reached}"

    async def measure(self) -> dict[Measure, float]:
        return {_UNCOUNTED: await self._database.value("SELECT count(*) FROM game.uncounted")}

    async def _audited(self, game_ids: list[str]) -> tuple[list[Game], list[Verdict]]:
        """The games of a worker that is down are in neither list."""
        game_ids = self._store.shards.reachable(game_ids)
        tails, voids = await self._store.entries(game_ids), await self._notes.voids(game_ids)
        sound, unsound = [], []
        for game_id in game_ids:
            verdict = audit_log(game_id, tails[game_id], self._seals.public, void=voids.get(game_id))
            if verdict.finding is Finding.SOUND and verdict.state:
                sound.append(game := game_view(Step(game_id, 1, tuple(tails[game_id]), verdict.state)))
                if verdict.void:
                    game.void_ruling.CopyFrom(verdict.void)
            else:
                unsound.append(verdict)
            await asyncio.sleep(0)  # Lets waiting moves run.
        return sound, unsound
