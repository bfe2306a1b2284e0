"""Plays one game on a server with an engine."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from t3hex.client import Client, Game
from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3
from t3hex_cli.connecting.pace import Pace
from t3hex_cli.gtp.process import EngineProcess
from t3hex_cli.gtp.remote import EngineFault
from t3hex_cli.output import complain, printable

# The game has gone on without this move, and the watch will tell how.
_TOO_LATE = {Reason.GAME_OVER, Reason.STALE_PLY, Reason.NOT_YOUR_TURN}


class Playing:
    """The engine thinks in a task of its own, so that the end of the game is seen while it does."""

    def __init__(self, client: Client, engine: EngineProcess, pace: Pace, now: Callable[[], int]) -> None:
        self._client = client
        self._engine = engine
        self._pace = pace
        self._now = now
        self._prepared = False

    async def to_the_end(self, game: Game) -> Game:
        turn: asyncio.Task[None] | None = None
        ply = 0
        try:
            async with aclosing(self._client.follow(game)) as snapshots:
                async for game in snapshots:
                    if game.rewound or (game.my_turn and game.message.next_ply != ply):
                        await _cancel(turn)
                        ply = game.message.next_ply if game.my_turn else 0
                        turn = asyncio.create_task(self._take_turn(game)) if ply else None
        finally:
            await _cancel(turn)
        outcome = game.outcome
        if self._engine.unanswered and outcome and outcome.reason == "time":
            self._report(game, f"did not answer {self._engine.unanswered!r} before its time ran out.")
        return game

    async def _take_turn(self, game: Game) -> None:
        try:
            move = await self._choose(game)
        except EngineFault as fault:
            self._report(game, f"{fault}. The bot resigns, and the engine will be started again.")
            await self._engine.stop()
            move = None
        try:
            await (self._client.move(game, move) if move else self._client.resign(game))
        except Refusal as refusal:
            if refusal.reason not in _TOO_LATE:
                complain(printable(f"Game {game.game_id}: the server refused the move. {refusal.message}"))

    async def _choose(self, game: Game) -> str | None:
        position = game.position
        assert position.to_move is not None
        if position.variant is not T3:
            raise EngineFault(f"cannot be told the rules of {position.variant.display_name}")
        if not self._prepared:
            await self._engine.new_game(position.size)
            self._prepared = True
        await self._engine.set_up(position)
        seconds = self._pace.allowance(game.message, self._now())
        await self._pace.tell(self._engine, position.to_move, seconds)
        return await self._engine.choose(position, seconds + self._pace.timeout)

    def _report(self, game: Game, fault: str) -> None:
        complain(printable(f"Game {game.game_id}, move {len(game.moves) + 1}: the engine {fault}"))


async def _cancel(task: asyncio.Task[None] | None) -> None:
    """Raises whatever the task has failed with."""
    if task:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
