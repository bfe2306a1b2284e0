"""Two simulated players, each with a connection of their own, who play each other at random."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from contextlib import aclosing
from typing import Generic, TypeVar

from t3hex.client import Client
from t3hex.refusals import Refusal
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together

Player = TypeVar("Player")

BANK_MINUTES = 60
_PAUSE_AFTER_ERROR = 1


class Pair(ABC, Generic[Player]):
    """Two simulated players. `pace` is the seconds between a game's moves; at 0 they move at once."""

    def __init__(self, host: Player, guest: Player, tally: Tally, *, size: int, pace: float = 0) -> None:
        self.players = host, guest
        self._tally = tally
        self._size = size
        self._pace = pace
        self._due = 0.0

    @abstractmethod
    async def challenge(self) -> str:
        """Starts a game by a challenge. A seek could pair a real person with a simulated one, and is rated."""

    @abstractmethod
    async def _take_turns(self, player: Player, game_id: str) -> None: ...

    def opponent_of(self, player: Player) -> Player:
        return self.players[player is self.players[0]]

    async def next_game(self) -> str:
        """Challenges until the server takes the game, and counts each refusal."""
        while True:
            try:
                return await self.challenge()
            except Refusal as refusal:
                await self._back_off(refusal)

    async def play(self, game_id: str) -> None:
        self._due = time.monotonic() + random.uniform(0, self._pace)
        await together(self._take_turns(player, game_id) for player in self.players)
        self._tally.games += 1

    async def play_on(self, game_id: str) -> None:
        """Plays this game, and then new ones until it is cancelled."""
        while True:
            try:
                await self.play(game_id)
            except Refusal as refusal:
                await self._back_off(refusal)
            game_id = await self.next_game()

    async def _back_off(self, refusal: Refusal) -> None:
        self._tally.errors[refusal.reason] += 1
        await asyncio.sleep((refusal.retry_seconds or _PAUSE_AFTER_ERROR) * random.uniform(1, 1.5))

    async def _turn_to_move(self) -> float:
        if not self._pace:
            return time.monotonic()
        due, self._due = self._due, self._due + self._pace
        await asyncio.sleep(due - time.monotonic())
        return min(due, time.monotonic())  # A timer may fire a little early.


class GrpcPair(Pair[Client]):
    async def challenge(self) -> str:
        host, guest = self.players
        codes: asyncio.Queue[str] = asyncio.Queue()

        async def accept() -> None:
            await guest.accept(await codes.get())

        hosting = host.challenge(
            lambda waiting: codes.put_nowait(waiting.code), size=self._size, minutes=BANK_MINUTES
        )
        game, _ = await together([hosting, accept()])
        return str(game.game_id)

    async def _take_turns(self, player: Client, game_id: str) -> None:
        async with aclosing(player.follow(game_id, from_event=1)) as snapshots:
            async for game in snapshots:
                ply = game.message.next_ply
                self._tally.seen((game_id, ply - 1, player))
                if game.my_turn:
                    move = game_id, ply, self.opponent_of(player)
                    self._tally.sent(move, await self._turn_to_move())
                    try:
                        await player.move(game, random.choice(game.message.legal_moves))
                    except Refusal:
                        self._tally.refused(move)
                        raise
