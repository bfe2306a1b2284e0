"""Makes Zen's move in each game where it is on turn."""

import asyncio
from collections.abc import Callable, Sequence

from cachetools import LRUCache

from t3hex.client.rpc.retries import Retries
from t3hex.log.views import position_in
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Zen
from t3hex.times import instant
from t3hex.v1.batch_pb2 import Command
from t3hex.v1.game_internal_pb2 import PublishedEvent
from t3hex.v1.game_pb2 import Game, MakeMoveRequest
from t3hex_bot.fair_queue import Asker
from t3hex_bot.thinker import Thinker
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import log_failure
from t3hex_runtime.messaging.bus import Partition
from t3hex_runtime.messaging.catching_up import games_in_play
from t3hex_runtime.messaging.event_streams import zen_to_move
from t3hex_runtime.play.router import Router
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import subject

_PATIENCE_SECONDS = 5
_REMEMBERED_PLAYERS = 50_000
# The turn was taken by another replica, or the game went on without it.
_TURN_HAS_PASSED = {Reason.STALE_PLY, Reason.GAME_OVER, Reason.GAME_NOT_FOUND}


class Turns:
    def __init__(self, thinker: Thinker, game: Peer, router: Router) -> None:
        self._thinker = thinker
        self._game = game
        self._router = router
        self._in_flight: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._addresses: LRUCache[str, str] = LRUCache(_REMEMBERED_PLAYERS)
        self.catch_up_soon: Callable[[], None] = lambda: None

    async def handle_events(self, events: Sequence[PublishedEvent]) -> None:
        await asyncio.gather(
            *(self._turn(event, level) for event in events if (level := zen_to_move(event.game)))
        )

    async def catch_up(self, partition: Partition) -> None:
        """Queues the turns and does not wait for them, or one address's backlog would delay the next catch-up."""
        for level in Zen:
            async for page in games_in_play(self._game, partition, level.player_id):
                for game in filter(zen_to_move, page):
                    if (game.game_id, game.next_ply) not in self._in_flight:
                        self._turn(PublishedEvent(game=game), level).add_done_callback(self._retry_if_failed)

    def _retry_if_failed(self, turn: asyncio.Task[None]) -> None:
        if not turn.cancelled() and isinstance(error := turn.exception(), Exception):
            log_failure("taking a turn", error)
            self.catch_up_soon()

    def _asker(self, event: PublishedEvent, level: Zen) -> Asker:
        """An event has no address after a catch-up or a credit. Then the player's last one counts, or the player."""
        first, second = event.game.top_bottom.player_id, event.game.left_right.player_id
        player_id = second if first == level.player_id else first
        if event.address:
            self._addresses[player_id] = event.address
        return Asker(self._addresses.get(player_id, player_id), player_id)

    def _turn(self, event: PublishedEvent, level: Zen) -> asyncio.Task[None]:
        turn = (event.game.game_id, event.game.next_ply)
        if turn not in self._in_flight:
            taking = self._take(self._asker(event, level), event.game, level, event.traceparent)
            self._in_flight[turn] = asyncio.create_task(taking)
            self._in_flight[turn].add_done_callback(lambda _: self._in_flight.pop(turn))
        return self._in_flight[turn]

    async def _take(self, asker: Asker, game: Game, level: Zen, traceparent: str) -> None:
        subject.set((level.player_id, game))
        with tracing.span("Zen thinks", traceparent):
            move = await self._thinker.choose(asker, position_in(game), level, instant(game.deadline))
            request = MakeMoveRequest(game_id=game.game_id, ply=game.next_ply, move=move)
            try:
                await Retries(_PATIENCE_SECONDS).of(
                    lambda: self._game.command(self._router, game.game_id, Command(move=request))
                )
            except Refusal as refusal:
                if refusal.reason not in _TURN_HAS_PASSED:
                    raise Outage("its game service", f"{refusal.reason}: {refusal.message}") from None
