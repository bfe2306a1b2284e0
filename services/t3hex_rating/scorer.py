"""Applies each finished game to the ratings, exactly once, and takes a voided one out again."""

import asyncio
from collections.abc import Iterator, Sequence

from t3hex.log.entries import void_of
from t3hex.rules.rating import LOSS, WIN
from t3hex.times import instant
from t3hex.v1.events_pb2 import SIDE_TOP_BOTTOM
from t3hex.v1.game_internal_pb2 import PublishedEvent, ReadFinishedGamesRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_rating.store import Change, Store, Void
from t3hex_runtime.messaging.event_streams import moves_ratings
from t3hex_runtime.rpc.paging import MAX_PAGE_SIZE
from t3hex_runtime.rpc.peers import Peer


class Scorer:
    def __init__(self, store: Store, game: Peer) -> None:
        self._store = store
        self._game = game
        self._read_finished = GameInternalServiceStub(game.channel).ReadFinishedGames
        self._one_at_a_time = asyncio.Lock()

    async def handle_events(self, events: Sequence[PublishedEvent]) -> None:
        """Events only trigger a catch-up. Results come from `game`, so nothing in Redis can move a rating."""
        await self.catch_up()

    async def catch_up(self) -> None:
        async with self._one_at_a_time:
            while True:
                cursor = await self._store.cursor()
                request = ReadFinishedGamesRequest(cursor=cursor, page_size=MAX_PAGE_SIZE)
                page = await self._game.call(self._read_finished, request)
                if page.cursor == cursor:
                    return
                changes = [change for game in page.games if moves_ratings(game) for change in _changes(game)]
                rulings = filter(None, map(void_of, page.games))
                voids = [Void(each.game_id, instant(each.time), each.reason) for each in rulings]
                await self._store.record(changes, voids, read_from=cursor, read_to=page.cursor)


def _changes(game: Game) -> Iterator[Change]:
    winner, loser = game.top_bottom.player_id, game.left_right.player_id
    if game.outcome.winner != SIDE_TOP_BOTTOM:
        winner, loser = loser, winner
    yield Change(game.game_id, winner, loser, game.size, instant(game.end_time), WIN)
    yield Change(game.game_id, loser, winner, game.size, instant(game.end_time), LOSS)
