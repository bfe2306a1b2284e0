"""Pages of games. Only those that are not in memory are replayed."""

import asyncio

from t3hex.log.game_log import GameLog
from t3hex.log.views import game_view
from t3hex.v1.game_pb2 import GAME_STATUS_PLAYING, Game
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.store import Store
from t3hex_runtime.rpc.paging import Page


class Lists:
    def __init__(self, store: Store, cache: GameCache) -> None:
        self._store = store
        self._cache = cache

    async def games_of(self, player_id: str, page: Page) -> tuple[list[Game], str]:
        game_ids, token = await self._store.games_of(player_id, page)
        return await self._views(game_ids), token

    async def live_games(self, player_id: str, page: Page) -> tuple[list[Game], str]:
        game_ids, token = await self._store.live_games(player_id, page)
        return [game for game in await self._views(game_ids) if game.status == GAME_STATUS_PLAYING], token

    async def _views(self, game_ids: list[str]) -> list[Game]:
        page, games = list(map(self._cache.get, game_ids)), []
        known = {cached.game_id: cached.log.last_number for cached in page}
        tails = await self._store.tails(known)
        for cached in page:
            log, tail = cached.log, tails[cached.game_id]
            if not known[cached.game_id]:
                log = GameLog(cached.game_id, tail)  # Not cached, so that a listing holds no memory.
                await asyncio.sleep(0)  # Moves come first.
            elif tail:
                self._cache.extend(cached, tail)
            if log.last_number:
                games.append(game_view(log.last_step))
        return games
