"""An engine's process as a player: it is shown positions and asked for moves."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from t3hex.records.record import plain
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import SWAP, Position, Side
from t3hex_cli.gtp.remote import CommandRefused, EngineFault, Remote
from t3hex_cli.gtp.words import COLOURS, RESIGN, read_move

_START_SECONDS = 300  # An engine may compile itself, or load a network, before its first answer.


class Engine(NamedTuple):
    command_line: str
    setup: Sequence[str] = ()
    """GTP commands, sent each time it starts."""

    def refusal(self, fault: EngineFault) -> Refusal:
        return Refusal(Reason.BAD_REQUEST, f"The engine {quoted(self.command_line, 200)} {fault}.")


class EngineProcess:
    """Every method may raise `EngineFault`. The process is started again when it is next needed."""

    def __init__(self, engine: Engine, *, swap: bool, timeout: float) -> None:
        self.engine = engine
        self.name = ""
        self.unanswered = ""
        """The command that it is working on, or that was given up on."""
        self._swap, self._timeout = swap, timeout
        self._remote: Remote | None = None
        self._known: dict[str, bool] = {}
        self._size: int | None = None
        self._stones: list[tuple[Side, str]] = []

    async def start(self, size: int | None = None) -> None:
        await self.stop()
        self._remote, self._size = await Remote.start(self.engine.command_line), None
        name = await self.ask("name", max(self._timeout, _START_SECONDS))
        self.name = plain(name)[:60] or self.engine.command_line
        if size:
            await self.empty_board(size)
        if self._swap and await self.knows("param_game"):
            await self.ask("param_game allow_swap 1")
        for command in self.engine.setup:
            await self.ask(command)

    async def stop(self, *, politely: bool = False) -> None:
        remote, self._remote, self.unanswered = self._remote, None, ""
        if remote:
            await remote.close(politely=politely)

    async def new_game(self, size: int) -> None:
        """Starts the process unless it is running and answers."""
        if self._remote and not self.unanswered:
            self._remote.forget_errors()
            with suppress(EngineFault):
                return await self.empty_board(size)
        return await self.start(size)

    async def empty_board(self, size: int) -> None:
        if size != self._size:
            await self.ask(f"boardsize {size} {size}")
            self._size = size
        await self.ask("clear_board")
        self._stones = []

    async def set_up(self, position: Position) -> None:
        """Sends the stones that the engine lacks. Engines disagree on a swap, so it is sent as a plain stone."""
        if self._remote is None or self.unanswered:
            await self.start(position.size)
        stones = list(zip(position.movers, position.moves, strict=True))
        if SWAP in position.moves:
            stones[:2] = [(Side.LEFT_RIGHT, position.board.mirrored(position.moves[0]))]
        if position.size != self._size or stones[: len(self._stones)] != self._stones:
            await self.empty_board(position.size)
        for side, cell in stones[len(self._stones) :]:
            await self.ask(f"play {COLOURS[side]} {cell}")
            self._stones.append((side, cell))

    async def choose(self, position: Position, seconds: float | None = None) -> str | None:
        """Returns a legal move in the position that was set up, or None if the engine resigns."""
        assert position.to_move is not None
        answer = await self.ask(f"genmove {COLOURS[position.to_move]}", seconds)
        if answer.lower() == RESIGN:
            return None
        try:
            move = read_move(position.board, answer)
            if move == SWAP and not self._swap:
                raise EngineFault("swapped, and this match has no swap")
            position.play(move)
        except Refusal as refusal:
            raise EngineFault(f"made an illegal move: {refusal.message.removesuffix('.')}") from None
        self._stones.append((position.to_move, move))
        return move

    async def knows(self, command: str) -> bool:
        if command not in self._known:
            self._known[command] = await self.try_to(f"known_command {command}") == "true"
        return self._known[command]

    async def try_to(self, command: str) -> str | None:
        """Returns None if the engine refuses the command."""
        with suppress(CommandRefused):
            return await self.ask(command)
        return None

    async def ask(self, command: str, seconds: float | None = None) -> str:
        assert self._remote
        self.unanswered = command
        try:
            answer = await self._remote.ask(command, seconds or self._timeout)
        except CommandRefused:
            self.unanswered = ""
            raise
        self.unanswered = ""
        return answer
