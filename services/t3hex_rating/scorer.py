"""Applies each finished game to the ratings, exactly once, and takes a voided one out again."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial

from t3hex.log.entries import void_of
from t3hex.rules.rating import LOSS, WIN
from t3hex.times import instant
from t3hex.v1.events_pb2 import SIDE_TOP_BOTTOM
from t3hex.v1.game_internal_pb2 import PublishedEvent, ReadFinishedGamesRequest
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import Game
from t3hex_rating.store import Change, Counted, Store, Void
from t3hex_runtime.messaging.bus import Bus, Partition
from t3hex_runtime.messaging.event_streams import moves_ratings
from t3hex_runtime.rpc.paging import MAX_PAGE_SIZE
from t3hex_runtime.rpc.peers import Peer


class Scorer:
    """Each partition has its own cursor, so replicas count side by side. Each cursor in use holds a connection."""

    def __init__(self, store: Store, game: Peer, bus: Bus, at_once: int) -> None:
        self._store = store
        self._game = game
        self._bus = bus
        self._read_finished = GameInternalServiceStub(game.channel).ReadFinishedGames
        self._one_at_a_time = {partition: asyncio.Lock() for partition in bus.partitions}
        self._connections = asyncio.Semaphore(at_once)

    async def handle_events(self, events: Sequence[PublishedEvent]) -> None:
        """Events only trigger a catch-up. Results come from `game`, so nothing in Redis can move a rating."""
        for partition in {self._bus.partition_of(event.game.game_id) for event in events}:
            await self.catch_up(partition)

    async def catch_up_everywhere(self) -> None:
        for partition in self._bus.partitions:
            await self.catch_up(partition)

    async def catch_up(self, partition: Partition) -> None:
        async with self._one_at_a_time[partition]:
            moved = True
            while moved:
                async with self._connections:
                    moved = await self._store.count_next(partition, partial(self._read, partition))

    async def _read(self, partition: Partition, cursor: str) -> Counted:
        request = ReadFinishedGamesRequest(
            cursor=cursor, page_size=MAX_PAGE_SIZE, partition=partition.message()
        )
        page = await self._game.call(self._read_finished, request)
        changes = [change for game in page.games if moves_ratings(game) for change in _changes(game)]
        rulings = filter(None, map(void_of, page.games))
        return Counted(
            changes, [Void(each.game_id, instant(each.time), each.reason) for each in rulings], page.cursor
        )


def _changes(game: Game) -> Iterator[Change]:
    winner, loser = game.top_bottom.player_id, game.left_right.player_id
    if game.outcome.winner != SIDE_TOP_BOTTOM:
        winner, loser = loser, winner
    yield Change(game.game_id, winner, loser, game.size, instant(game.end_time), WIN)
    yield Change(game.game_id, loser, winner, game.size, instant(game.end_time), LOSS)
