"""The engine's processes. Each game has one of its own, which is kept for the next."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from t3hex.rules import T3, Side
from t3hex_cli.connecting.pace import Pace
from t3hex_cli.gtp.process import Engine, EngineProcess
from t3hex_cli.gtp.remote import CommandRefused, EngineFault

_COMMAND_SECONDS = 60


class Engines:
    def __init__(self, engine: Engine) -> None:
        self.name = ""
        self._engine = engine
        self._idle: list[EngineProcess] = []

    @asynccontextmanager
    async def lent(self) -> AsyncIterator[EngineProcess]:
        """A process, which may have yet to be started. One that is still thinking afterwards is stopped."""
        process = (
            self._idle.pop()
            if self._idle
            else EngineProcess(self._engine, swap=True, timeout=_COMMAND_SECONDS)
        )
        try:
            yield process
        finally:
            self._idle.append(process)
            if process.unanswered:
                await process.stop()

    async def try_out(self, sizes: Sequence[int], pace: Pace) -> list[int]:
        """Returns the sizes, or with none given all that the engine takes. Refuses an engine that cannot play."""
        try:
            async with self.lent() as process:
                await process.start()
                self.name = process.name
                taken = []
                for size in sizes or T3.chosen_sizes:
                    try:
                        await process.empty_board(size)
                        taken.append(size)
                    except CommandRefused:
                        if sizes:
                            raise
                if not taken:
                    raise EngineFault(
                        f"takes no boardsize from {T3.chosen_sizes[0]} to {T3.chosen_sizes[-1]}"
                    )
                await pace.tell(process, Side.TOP_BOTTOM, pace.seconds)
                return taken
        except EngineFault as fault:
            raise self._engine.refusal(fault) from None

    async def aclose(self) -> None:
        await asyncio.gather(*(process.stop(politely=True) for process in self._idle))
