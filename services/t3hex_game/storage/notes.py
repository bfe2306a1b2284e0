"""What is known of a game beside its log: why its pairing is unrated, and an operator's void ruling."""

from collections.abc import Sequence

from google.protobuf.message import DecodeError

from t3hex.v1.events_pb2 import VoidRuling
from t3hex.v1.game_pb2 import Game
from t3hex_runtime.postgres.database import Database

_NOTES = """
SELECT game_id, reason, NULL FROM game.unrated_pairings WHERE game_id = ANY($1)
UNION ALL SELECT game_id, NULL, ruling FROM game.voids WHERE game_id = ANY($1)
"""
# Without its place in the order of finishing, a game is given to `rating` again.
_ADD_VOID = """
WITH added AS (INSERT INTO game.voids VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING game_id),
    unordered AS (UPDATE game.games SET finish_order = NULL WHERE game_id IN (TABLE added)),
    queued AS (INSERT INTO game.ledger_queue (game_id) TABLE added)
TABLE added
"""
_ADD_REASON = "INSERT INTO game.unrated_pairings VALUES ($1, $2) ON CONFLICT DO NOTHING"


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def attached_to(self, games: list[Game]) -> list[Game]:
        by_id = {game.game_id: game for game in games}
        for game_id, reason, ruling in await self._database.rows(_NOTES, list(by_id)):
            if reason is None:
                by_id[game_id].void_ruling.CopyFrom(read_ruling(ruling))
            else:
                by_id[game_id].unrated_reason = reason
        return games

    async def voids(self, game_ids: Sequence[str]) -> dict[str, VoidRuling]:
        rows = await self._database.rows("SELECT * FROM game.voids WHERE game_id = ANY($1)", game_ids)
        return {game_id: read_ruling(ruling) for game_id, ruling in rows}

    async def void_of(self, game_id: str) -> VoidRuling | None:
        return (await self.voids([game_id])).get(game_id)

    async def add_void(self, ruling: VoidRuling) -> bool:
        """Returns False if the game has a ruling already."""
        return bool(await self._database.rows(_ADD_VOID, ruling.game_id, ruling.SerializeToString()))

    async def add_unrated_reason(self, game_id: str, reason: str) -> None:
        await self._database.rows(_ADD_REASON, game_id, reason)


def read_ruling(stored: bytes) -> VoidRuling:
    """A damaged row reads as an empty ruling, which fails the audit."""
    try:
        return VoidRuling.FromString(stored)
    except DecodeError:
        return VoidRuling()
