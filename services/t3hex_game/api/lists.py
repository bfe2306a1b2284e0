"""Reads games for the API. Only those that are not in memory are replayed."""

import asyncio

from t3hex.log.game_log import GameLog
from t3hex.log.views import game_view
from t3hex.rules import Position
from t3hex.v1.game_pb2 import GAME_STATUS_PLAYING, Game
from t3hex_game.storage.cache import GameCache
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.store import Store
from t3hex_runtime.errors import Outage
from t3hex_runtime.rpc.paging import Page

_GAMES_AT_ONCE = 256


class Lists:
    def __init__(self, store: Store, cache: GameCache, notes: Notes) -> None:
        self._notes = notes
        self._store = store
        self._cache = cache

    async def games_of(self, player_id: str, page: Page) -> tuple[list[Game], str]:
        game_ids, token = await self._store.lists.games_of(player_id, page)
        return await self._views(game_ids), token

    async def live_games(self, player_id: str, page: Page) -> tuple[list[Game], str]:
        """A player's own list waits for a worker that is down, and the list of everyone's leaves its games out."""
        if not player_id:
            return await self.games_in_play("", page, 0, 1)
        game_ids, token = await self._store.lists.live_games(player_id, page)
        return await self._still_live(game_ids), token

    async def games_in_play(
        self, player_id: str, page: Page, partition: int, partitions: int
    ) -> tuple[list[Game], str]:
        """Leaves out the games of a worker that is down. Each of those is published when it gets its time back."""
        game_ids, token = await self._store.lists.live_games(player_id, page, partition, partitions)
        return await self._still_live(self._store.shards.reachable(game_ids)), token

    async def game(self, game_id: str, asking_site: str = "") -> Game:
        step = (await self._cache.current(game_id)).last_step
        [game] = await self._notes.attached_to([game_view(step)], asking_site)
        return game

    async def rated_positions(self) -> list[Position]:
        """The games stay cached, so that the next call replays only their new events."""
        game_ids, states = await self._store.lists.live_rated_games(), []
        for start in range(0, len(game_ids), _GAMES_AT_ONCE):
            games = list(map(self._cache.get, game_ids[start : start + _GAMES_AT_ONCE]))
            for error in await asyncio.gather(*map(self._cache.refreshed, games)):
                if isinstance(error, Outage):
                    raise error
            states += [game.log.state for game in games]
        return [state.position for state in states if state and state.outcome is None]

    async def _still_live(self, game_ids: list[str]) -> list[Game]:
        return [
            game
            for game in await self._views(game_ids, listed_as_live=True)
            if game.status == GAME_STATUS_PLAYING
        ]

    async def _views(self, game_ids: list[str], *, listed_as_live: bool = False) -> list[Game]:
        """After a failover the cache may be ahead of the database, so a game that is in doubt is read whole."""
        page, games = list(map(self._cache.get, game_ids)), []
        known = {
            cached.game_id: 0
            if cached.in_doubt or (listed_as_live and cached.log.over)
            else cached.log.last_number
            for cached in page
        }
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
        return await self._notes.attached_to(games)
