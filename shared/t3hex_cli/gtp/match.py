"""Plays two GTP engines against each other, with our own rules as the referee."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from t3hex.log.events import EndReason, Outcome
from t3hex.records.record import Record, plain
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import SWAP, T3, BySide, Position, Side
from t3hex_cli.gtp.remote import EngineFault, Remote
from t3hex_cli.gtp.schedule import Fixture
from t3hex_cli.gtp.words import COLOURS, RESIGN, read_move

_START_SECONDS = 300  # An engine may compile itself, or load a network, before its first answer.


class Engine(NamedTuple):
    command_line: str
    setup: Sequence[str] = ()
    """GTP commands, sent each time it starts."""


class Conditions(NamedTuple):
    size: int
    swap: bool = False
    timeout: float = 60
    """The seconds after which an engine that has not answered forfeits."""


class Played(NamedTuple):
    fixture: Fixture
    record: Record
    winner: Side
    seconds: BySide[list[float]]
    """How long each side took over each move that it chose."""
    fault: str = ""
    """What the loser did to forfeit, if it did."""

    @property
    def first_won(self) -> bool:
        return self.winner is self.fixture.first_side


async def play_match(
    first: Engine,
    second: Engine,
    fixtures: Sequence[Fixture],
    conditions: Conditions,
    *,
    jobs: int = 1,
    on_game: Callable[[Played], None] = lambda game: None,
) -> list[Played]:
    """Plays the fixtures, and returns the games in order of ending. Refuses an engine that fails to start."""
    waiting = iter(fixtures)
    games: list[Played] = []

    def ended(game: Played) -> None:
        games.append(game)
        on_game(game)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in fixtures[:jobs]:
                engines = _EngineProcess(first, conditions), _EngineProcess(second, conditions)
                workers.create_task(_worker(*engines, waiting, ended))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return games


class _EngineProcess:
    """One engine's process in one worker. It is restarted after a fault."""

    def __init__(self, engine: Engine, conditions: Conditions) -> None:
        self.conditions = conditions
        self.name = ""
        self._engine = engine
        self._remote: Remote | None = None

    async def start(self) -> None:
        if self._remote:
            return
        size, swap, timeout = self.conditions
        try:
            remote = self._remote = await Remote.start(self._engine.command_line)
            name = await remote.ask("name", max(timeout, _START_SECONDS))
            self.name = plain(name)[:60] or self._engine.command_line
            await self.ask(f"boardsize {size} {size}")
            if swap and await self.ask("known_command param_game") == "true":
                await self.ask("param_game allow_swap 1")
            for command in self._engine.setup:
                await self.ask(command)
        except EngineFault as fault:
            message = f"The engine {quoted(self._engine.command_line, 200)} {fault}."
            raise Refusal(Reason.BAD_REQUEST, message) from None

    async def stop(self, *, politely: bool = False) -> None:
        remote, self._remote = self._remote, None
        if remote:
            await remote.close(politely=politely)

    async def ask(self, command: str) -> str:
        assert self._remote
        return await self._remote.ask(command, self.conditions.timeout)

    async def set_up(self, position: Position) -> None:
        """Sends a position as plain stones, since engines disagree on what a swap does to the board."""
        await self.ask("clear_board")
        stones = list(zip(position.movers, position.moves, strict=True))
        if SWAP in position.moves:
            stones[:2] = [(Side.LEFT_RIGHT, position.board.mirrored(position.moves[0]))]
        for side, cell in stones:
            await self.ask(f"play {COLOURS[side]} {cell}")


async def _worker(
    first: _EngineProcess, second: _EngineProcess, waiting: Iterator[Fixture], ended: Callable[[Played], None]
) -> None:
    finished = False
    try:
        for fixture in waiting:
            await first.start()
            await second.start()
            ended(await _play(fixture, (second, first) if fixture.first_side else (first, second)))
        finished = True
    finally:
        await asyncio.gather(first.stop(politely=finished), second.stop(politely=finished))


async def _play(fixture: Fixture, engines: BySide[_EngineProcess]) -> Played:
    position = T3.start(engines[0].conditions.size).play(*fixture.opening)
    seconds: BySide[list[float]] = ([], [])

    def result(winner: Side, reason: EndReason, fault: str = "") -> Played:
        ended_by = winner if reason is EndReason.CHAIN else winner.other
        outcome = Outcome(winner, reason, ended_by, position.chain)
        return Played(
            fixture, Record(position, (engines[0].name, engines[1].name), outcome), winner, seconds, fault
        )

    asked = Side.TOP_BOTTOM
    try:
        for asked in Side:
            await engines[asked].set_up(position)
        while (mover := position.to_move) is not None:
            asked, start = mover, time.perf_counter()
            answer = await engines[mover].ask(f"genmove {COLOURS[mover]}")
            seconds[mover].append(time.perf_counter() - start)
            if answer.lower() == RESIGN:
                return result(mover.other, EndReason.RESIGN)
            position = _after(position, answer, engines[mover].conditions)
            if position.moves[-1] == SWAP:
                for asked in Side:
                    await engines[asked].set_up(position)
            elif position.winner is None:
                asked = mover.other
                await engines[asked].ask(f"play {COLOURS[mover]} {position.moves[-1]}")
    except EngineFault as fault:
        await engines[asked].stop()
        return result(asked.other, EndReason.TIME, str(fault))
    return result(position.movers[-1], EndReason.CHAIN)


def _after(position: Position, answer: str, conditions: Conditions) -> Position:
    try:
        move = read_move(position.board, answer)
        if move == SWAP and not conditions.swap:
            raise EngineFault("swapped, and this match has no swap")
        return position.play(move)
    except Refusal as refusal:
        raise EngineFault(f"made an illegal move: {refusal.message.removesuffix('.')}") from None
