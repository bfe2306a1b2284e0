"""Plays two GTP engines against each other, with our own rules as the referee."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from t3hex.log.events import EndReason, Outcome
from t3hex.records.record import Record
from t3hex.rules import T3, BySide, Side
from t3hex_cli.gtp.process import Engine, EngineProcess
from t3hex_cli.gtp.remote import EngineFault
from t3hex_cli.gtp.schedule import Fixture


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
    size, swap, timeout = conditions
    waiting = iter(fixtures)
    games: list[Played] = []

    def ended(game: Played) -> None:
        games.append(game)
        on_game(game)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in fixtures[:jobs]:
                one, other = (EngineProcess(engine, swap=swap, timeout=timeout) for engine in (first, second))
                workers.create_task(_worker(one, other, size, waiting, ended))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return games


async def _worker(
    first: EngineProcess,
    second: EngineProcess,
    size: int,
    waiting: Iterator[Fixture],
    ended: Callable[[Played], None],
) -> None:
    finished = False
    try:
        for fixture in waiting:
            for process in (first, second):
                try:
                    await process.new_game(size)
                except EngineFault as fault:
                    raise process.engine.refusal(fault) from None
            ended(await _play(fixture, size, (second, first) if fixture.first_side else (first, second)))
        finished = True
    finally:
        await asyncio.gather(first.stop(politely=finished), second.stop(politely=finished))


async def _play(fixture: Fixture, size: int, engines: BySide[EngineProcess]) -> Played:
    position = T3.start(size).play(*fixture.opening)
    seconds: BySide[list[float]] = ([], [])

    def result(winner: Side, reason: EndReason, fault: str = "") -> Played:
        ended_by = winner if reason is EndReason.CHAIN else winner.other
        outcome = Outcome(winner, reason, ended_by, position.chain)
        return Played(
            fixture, Record(position, (engines[0].name, engines[1].name), outcome), winner, seconds, fault
        )

    while (mover := position.to_move) is not None:
        try:
            await engines[mover].set_up(position)
            start = time.perf_counter()
            move = await engines[mover].choose(position)
        except EngineFault as fault:
            await engines[mover].stop()
            return result(mover.other, EndReason.TIME, str(fault))
        seconds[mover].append(time.perf_counter() - start)
        if move is None:
            return result(mover.other, EndReason.RESIGN)
        position = position.play(move)
    return result(position.movers[-1], EndReason.CHAIN)
