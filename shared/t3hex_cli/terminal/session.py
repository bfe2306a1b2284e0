"""A terminal session in one game: shows each change, and sends each line that is typed."""

import asyncio
import sys
from collections.abc import Callable

from t3hex.client import Client, Game
from t3hex.refusals import Refusal, quoted
from t3hex.rules import SWAP
from t3hex_cli.terminal.keyboard import in_foreground, typed_lines
from t3hex_cli.terminal.screens import JsonScreen, Screen

INSTRUCTIONS = "Type a cell such as b2, resign, or quit to step away."

_RESIGN = "resign"
_HELP = {"help", "?"}
_LEAVE = {"quit", "exit"}


class GameSession:
    def __init__(self, client: Client, game: Game, screen: Screen) -> None:
        self.game = game
        self._client = client
        self._screen = screen
        self._scripted = isinstance(screen, JsonScreen)
        self._changed = asyncio.Condition()
        self._sending = asyncio.Lock()

    async def run(self, *, playing: bool) -> None:
        """Returns when the game is over, or the player has left it."""
        self._screen.show(self.game)
        if self.game.over:
            return
        tasks = [
            asyncio.create_task(work())
            for work in (self._follow, self._tick, self._type if playing else self._ignore_typing)
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _follow(self) -> None:
        async for game in self._client.follow(self.game, from_event=self.game.message.event_number + 1):
            async with self._changed:
                self.game = game
                self._screen.show(game)
                self._changed.notify_all()
        await self._sending.acquire()  # A last move that is still on its way brings back a receipt.

    async def _tick(self) -> None:
        away = False
        while True:
            await asyncio.sleep(0.5)
            if self._client.reconnecting != away:
                away = not away
                self._screen.tell(
                    "The server is not answering. Trying again ..." if away else "Connected again.", self.game
                )
            elif not self._sending.locked():
                self._screen.tick(self.game)

    async def _ignore_typing(self) -> None:
        if in_foreground():
            async for _ in typed_lines():
                self._screen.tell("", self.game)
        await asyncio.Future()

    async def _type(self) -> None:
        async for line in typed_lines():
            if not line:
                self._screen.tell("", self.game)
                continue
            if line.lower() in _LEAVE and not self._scripted:
                return
            if not (self._scripted or _could_be_sent(line)):
                objection = "" if line.lower() in _HELP else f"{quoted(line)} is not a move.\n"
                self._screen.tell(objection + INSTRUCTIONS, self.game)
                continue
            if not (self._scripted or sys.stdin.isatty()):
                await self._until(lambda game: game.my_turn)  # Moves piped in wait for their turn.
            async with self._sending:
                await self._send(line)
        if not sys.stdin.isatty():
            await asyncio.Future()

    async def _send(self, line: str) -> None:
        try:
            if line.lower() == _RESIGN:
                after = await self._client.resign(self.game)
            else:
                # A script may have heard of the opponent's move from elsewhere, before the watch has.
                behind = self._scripted and not self.game.my_turn
                after = await self._client.move(
                    await self._client.game(self.game.game_id) if behind else self.game, line
                )
        except Refusal as refusal:
            if not self.game.over:  # The end is the last thing shown.
                self._screen.refuse(refusal, self.game)
        else:
            await self._until(lambda game: game.message.event_number >= after.message.event_number)

    async def _until(self, condition: Callable[[Game], bool]) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: condition(self.game))


def _could_be_sent(line: str) -> bool:
    """Whether a line looks like a move. Others are answered locally, since the server can't suggest help or quit."""
    return line.lower() in (SWAP, _RESIGN) or any(map(str.isdigit, line))
