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

_FINISHED = (
    "SELECT finish_order, game_id FROM game.games WHERE finish_order > $1 ORDER BY finish_order LIMIT $2"
)
_HOLD_BACK = "INSERT INTO game.uncounted VALUES ($1) ON CONFLICT DO NOTHING"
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
    "Finished rated games that fail their audit.",
    0,
    "Rated games that fail their audit, and are not counted: {:,.0f}. 't3hex audit --all' names them.",
)


class Results:
    def __init__(self, database: Database, seals: SealKeys) -> None:
        self._database = database
        self._store = Store(database)
        self._notes = Notes(database)
        self._seals = seals

    async def after(self, cursor: str, count: int) -> tuple[list[Game], str]:
        """Returns the next games and their cursor. One that is unsound joins the end of the feed once it is sound."""
        if held_back := [row[0] for row in await self._database.rows(_DUE_FOR_AUDIT)]:
            sound, _ = await self._audited(held_back)
            await self._database.rows(_RELEASE, [game.game_id for game in sound])
        [(series, last)] = await self._database.rows(
            "SELECT series::text, last FROM game.order_finished_games()"
        )
        match = re.fullmatch(f"{series} ([0-9]{{1,18}})", cursor)
        after = int(match[1]) if match and int(match[1]) <= last else 0
        rows = await self._database.rows(_FINISHED, after, count)
        sound, unsound = await self._audited([row[1] for row in rows]) if rows else ([], [])
        for verdict in unsound:
            log.error("a finished game fails its audit", game_id=verdict.game_id, verdict=str(verdict))
            await self._database.rows(_HOLD_BACK, verdict.game_id)
        return sound, f"{series} {rows[-1][0] if rows else after}"

    async def measure(self) -> dict[Measure, float]:
        return {_UNCOUNTED: await self._database.value("SELECT count(*) FROM game.uncounted")}

    async def _audited(self, game_ids: list[str]) -> tuple[list[Game], list[Verdict]]:
        tails, voids = await self._store.tails(dict.fromkeys(game_ids, 0)), await self._notes.voids(game_ids)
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
