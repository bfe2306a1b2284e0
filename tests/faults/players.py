"""Simulated players, who record all that they send and see."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass, field

from t3hex import Refusal

SETUPS = [{"size": 6}, {"size": 8}, {"variant": "dice"}]
LAST_MOMENT_SECONDS = 0.6
_RESIGN_CHANCE = 0.02


@dataclass
class History:
    """One player's record of one game. `answers` holds (ply, move, receipt or the reason for the refusal)."""

    game_id: str
    side: int
    events: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    walked_away: bool = False
    last_seen: float = 0
    over: bool = False
    told_of_loss: bool = False


class Player:
    """Plays one game after another. With a level it plays Zen, and otherwise it seeks."""

    think_seconds = (0.5, 1.5)
    walk_away_chance = 0.003

    def __init__(self, client, rng, setup, level, finishing):
        self.client, self.histories, self.starts, self.between_games = client, [], 0, True
        self._last_moment = None
        self._rng, self._setup, self._level, self._finishing = rng, setup, level, finishing

    async def run(self):
        while not self._finishing.is_set():
            self.starts += 1
            try:
                game = await (
                    self.client.play_zen(self._level, **self._setup)
                    if self._level
                    else self.client.seek(**self._setup)
                )
            except Refusal as refusal:
                if refusal.reason not in ("DISK_LOW", "NO_SHOW_WAIT", "IN_RATED_GAME"):
                    raise
                await asyncio.sleep(2)
                continue
            await self.play(game)

    async def play(self, game):
        self.between_games = False
        self.histories.append(
            history := History(game.game_id, [seat.side_name for seat in game.seats].index(game.you))
        )
        try:
            await self._play(game, history)
        except Refusal as refusal:
            if refusal.reason != "GAME_NOT_FOUND":
                raise
            history.told_of_loss = True
        history.over = True
        self.between_games = True

    def move_at_the_last_moment(self):
        """Holds its next move until just before the deadline. The future gets the time at which it will be sent."""
        self._last_moment = asyncio.get_running_loop().create_future()
        return self._last_moment

    async def _play(self, start, history):
        answered = 0
        async with aclosing(self.client.follow(start, from_event=1)) as snapshots:
            async for game in snapshots:
                history.events += game.events
                history.last_seen = time.monotonic()
                if game.rewound:
                    answered, history.told_of_loss = 0, True
                if game.my_turn and game.message.next_ply > answered and not history.walked_away:
                    answered = game.message.next_ply
                    await self._take_turn(game, history)

    async def _take_turn(self, game, history):
        finishing, luck = self._finishing.is_set(), self._rng.random()
        if luck < self.walk_away_chance and not finishing:
            history.walked_away = True
            return
        if self._last_moment is not None and not self._last_moment.done():
            await self._wait_for_the_last_moment(game, history)
        else:
            await asyncio.sleep(0 if finishing else self._rng.uniform(*self.think_seconds))
        move = "resign" if finishing or luck > 1 - _RESIGN_CHANCE else self._rng.choice(game.legal_moves)
        try:
            await (self.client.resign(game) if move == "resign" else self.client.move(game, move))
            answer = self.client.receipt(game)
        except Refusal as refusal:
            answer = refusal.reason
        history.answers.append((game.message.next_ply, move, answer))

    async def _wait_for_the_last_moment(self, game, history):
        deadline = game.message.deadline.ToMilliseconds() / 1000
        self._last_moment.set_result(deadline - LAST_MOMENT_SECONDS)
        await self.client.access_token()
        self.client._stream.close()  # The new stream's token outlasts the wait.
        await self.client._stream._open()
        await asyncio.sleep(deadline - LAST_MOMENT_SECONDS - time.time())
        history.walked_away = time.time() > deadline - 0.1  # This program itself has run late.
