"""What is known beside a game's log: why it is unrated, which site or tournament made it, and any void ruling."""

from collections.abc import Sequence

from google.protobuf.message import DecodeError

from t3hex.v1.events_pb2 import VoidRuling
from t3hex.v1.game_pb2 import GAME_STATUS_ABORTED, Game
from t3hex_runtime.postgres.database import Database

_NOTES = """
SELECT game_id, reason, ruling, site, request_id, no_show_forfeits, tournament_id, round
FROM unnest($1::text[]) AS asked (game_id)
LEFT JOIN game.unrated_pairings USING (game_id) LEFT JOIN game.voids USING (game_id)
LEFT JOIN game.site_games USING (game_id) LEFT JOIN game.tournament_games USING (game_id)
WHERE num_nonnulls(reason, ruling, site, tournament_id) > 0
"""
# Without its place in the order of finishing, a game is given to `rating` again.
_ADD_VOID = """
WITH added AS (INSERT INTO game.voids VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING game_id),
    unordered AS (UPDATE game.games SET finish_order = NULL WHERE game_id IN (TABLE added)),
    queued AS (INSERT INTO game.ledger_queue (game_id) TABLE added)
TABLE added
"""
_ADD_SITE = """
INSERT INTO game.site_games VALUES ($1, $2, $3, $4) ON CONFLICT (game_id) DO UPDATE SET no_show_forfeits = $4
WHERE NOT EXISTS (SELECT FROM game.games WHERE game_id = $1)
"""
_ADD_TOURNAMENT = "INSERT INTO game.tournament_games SELECT unnest($1::text[]), $2, $3 ON CONFLICT DO NOTHING"
_VOIDED_IN_TOURNAMENTS = "SELECT game_id FROM game.voids JOIN game.tournament_games USING (game_id)"
_ADD_REASON = "INSERT INTO game.unrated_pairings VALUES ($1, $2) ON CONFLICT DO NOTHING"


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def attached_to(self, games: list[Game], asking_site: str = "") -> list[Game]:
        """A game may be in the list more than once."""
        notes = {
            row[0]: row[1:] for row in await self._database.rows(_NOTES, [game.game_id for game in games])
        }
        for game in (game for game in games if game.game_id in notes):
            reason, ruling, site, request_id, forfeits, tournament_id, round = notes[game.game_id]
            if reason is not None:
                game.unrated_reason = reason
            if ruling is not None:
                game.void_ruling.CopyFrom(read_ruling(ruling))
            if tournament_id is not None:
                game.tournament.tournament_id, game.tournament.round = tournament_id, round
            if site is not None:
                game.site.name, game.site.no_show_forfeits = site, forfeits
                game.site.request_id = request_id.decode() if site == asking_site else ""
                if forfeits and game.status == GAME_STATUS_ABORTED:
                    game.site.forfeited_by = game.outcome.ended_by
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

    async def add_site(self, game_id: str, site: str, request_id: str, forfeits: bool) -> None:
        await self._database.rows(_ADD_SITE, game_id, site, request_id.encode(), forfeits)

    async def add_tournament(self, game_ids: Sequence[str], tournament_id: str, round: int) -> None:
        await self._database.rows(_ADD_TOURNAMENT, game_ids, tournament_id, round)

    async def is_in_tournament(self, game_id: str) -> bool:
        return bool(
            await self._database.rows("SELECT FROM game.tournament_games WHERE game_id = $1", game_id)
        )

    async def voided_in_tournaments(self) -> list[str]:
        return [row[0] for row in await self._database.rows(_VOIDED_IN_TOURNAMENTS)]

    async def site_of(self, game_id: str) -> str | None:
        site: str | None = await self._database.value(
            "SELECT site FROM game.site_games WHERE game_id = $1", game_id
        )
        return site


def read_ruling(stored: bytes) -> VoidRuling:
    """A damaged row reads as an empty ruling, which fails the audit."""
    try:
        return VoidRuling.FromString(stored)
    except DecodeError:
        return VoidRuling()
