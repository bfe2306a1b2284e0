"""Pages of games. Only those that are not in memory are replayed."""

import asyncio

from t3hex.log.game_log import GameLog
from t3hex.log.views import game_view
from t3hex.v1.game_pb2 import GAME_STATUS_PLAYING, Game
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.store import Store
from t3hex_runtime.rpc.paging import Page


class Lists:
    def __init__(self, store: Store, tables: GameCache) -> None:
        self._store = store
        self._tables = tables

    async def games_of(self, player_id: str, page: Page) -> tuple[list[Game], str]:
        game_ids, token = await self._store.games_of(player_id, page)
        return await self._views(game_ids), token

    async def live_games(self, player_id: str, page: Page) -> tuple[list[Game], str]:
        game_ids, token = await self._store.live_games(player_id, page)
        return [game for game in await self._views(game_ids) if game.status == GAME_STATUS_PLAYING], token

    async def _views(self, game_ids: list[str]) -> list[Game]:
        tables, games = list(map(self._tables.get, game_ids)), []
        known = {table.game_id: table.log.last_number for table in tables}
        tails = await self._store.tails(known)
        for table in tables:
            log, tail = table.log, tails[table.game_id]
            if not known[table.game_id]:
                log = GameLog(table.game_id, tail)  # Not in the table, which would keep it.
                await asyncio.sleep(0)  # Moves come first.
            elif tail:
                table.extend(tail)
            if log.last_number:
                games.append(game_view(log.last_step))
        return games
