"""A site's results and void rulings, in the ledger's order."""

import asyncio
import re
from typing import NamedTuple

from t3hex.audit import Finding, audit_log
from t3hex.ledger.entries import VOID
from t3hex.log.game_log import Step
from t3hex.log.views import game_view
from t3hex.refusals import Reason, Refusal
from t3hex.v1.game_pb2 import Game
from t3hex_game.keys.seal_keys import SealKeys
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.store import Store
from t3hex_runtime.postgres.database import Database

_CURSOR = re.compile(r"([0-9]{1,18})-([a-z2-7]{16})")
_AFTER = """
SELECT position, kind, game_id FROM game.site_results WHERE site = $1 AND position > $2 ORDER BY position LIMIT $3
"""
_HOLDS = "SELECT FROM game.site_results WHERE site = $1 AND position = $2 AND game_id = $3"


class Result(NamedTuple):
    position: int
    voided: bool
    game: Game

    @property
    def cursor(self) -> str:
        return f"{self.position}-{self.game.game_id}"


class SiteResults:
    def __init__(self, database: Database, store: Store, seals: SealKeys) -> None:
        self._database = database
        self._store = store
        self._notes = Notes(database)
        self._seals = seals

    async def position_of(self, site: str, cursor: str) -> int:
        """A cursor names its game too, because a restored database gives its lost positions out again."""
        if not cursor:
            return -1
        if (match := _CURSOR.fullmatch(cursor)) is None:
            raise Refusal(Reason.BAD_PAGE_TOKEN, "That cursor did not come from ListResults.")
        if not await self._database.rows(_HOLDS, site, int(match[1]), match[2]):
            message = (
                "That cursor is another site's, or the server was restored from before it. Start from none."
            )
            raise Refusal(Reason.BAD_PAGE_TOKEN, message)
        return int(match[1])

    async def after(self, site: str, position: int, count: int) -> list[Result]:
        """Each log is audited first. One that is unsound is given with no status, so that it holds up no other."""
        if not (rows := await self._database.rows(_AFTER, site, position, count)):
            return []
        logs, results = await self._store.entries(row["game_id"] for row in rows), []
        for place, kind, game_id in rows:
            verdict, game = audit_log(game_id, logs[game_id], self._seals.public), Game(game_id=game_id)
            if verdict.finding is Finding.SOUND and verdict.state:
                game = game_view(Step(game_id, 1, tuple(logs[game_id]), verdict.state))
            results.append(Result(place, kind == VOID, game))
            await asyncio.sleep(0)  # Lets waiting moves run.
        await self._notes.attached_to([result.game for result in results], site)
        for result in results:
            if not result.voided:
                result.game.ClearField("void_ruling")
        return results
