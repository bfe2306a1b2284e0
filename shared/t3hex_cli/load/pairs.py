"""Two simulated players, each with a connection of their own, who play each other at random."""

import asyncio
import random
import time
from contextlib import aclosing

from t3hex.client import Client
from t3hex.refusals import Refusal
from t3hex_cli.load.tally import Tally
from t3hex_cli.tasks import together

_PAUSE_AFTER_ERROR = 1


class Pair:
    """Two simulated players. `pace` is the seconds between a game's moves; at 0 they move at once."""

    def __init__(self, host: Client, guest: Client, tally: Tally, *, size: int, pace: float = 0) -> None:
        self.players = host, guest
        self._tally = tally
        self._size = size
        self._pace = pace
        self._due = 0.0

    def opponent_of(self, player: Client) -> Client:
        return self.players[player is self.players[0]]

    async def challenge(self) -> str:
        """Starts a game by a challenge. A seek could pair a real person with a simulated one, and is rated."""
        host, guest = self.players
        codes: asyncio.Queue[str] = asyncio.Queue()

        async def accept() -> None:
            await guest.accept(await codes.get())

        hosting = host.challenge(lambda waiting: codes.put_nowait(waiting.code), size=self._size, minutes=60)
        game, _ = await together([hosting, accept()])
        return str(game.game_id)

    async def play(self, game_id: str) -> None:
        self._due = time.monotonic() + random.uniform(0, self._pace)
        await together(self._take_turns(player, game_id) for player in self.players)
        self._tally.games += 1

    async def play_on(self, game_id: str = "") -> None:
        """Plays this game, and then new ones until it is cancelled."""
        while True:
            try:
                await self.play(game_id or await self.challenge())
            except Refusal as refusal:
                self._tally.errors[refusal.reason] += 1
                await asyncio.sleep(_PAUSE_AFTER_ERROR)
            game_id = ""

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

    async def _turn_to_move(self) -> float:
        if not self._pace:
            return time.monotonic()
        due, self._due = self._due, self._due + self._pace
        await asyncio.sleep(due - time.monotonic())
        return min(due, time.monotonic())  # A timer may fire a little early.
