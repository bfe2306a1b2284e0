"""Runs an analysis or a review, either on a server or with Zen in this process."""

import asyncio
import secrets
import time
from collections.abc import Callable
from typing import Protocol

from t3hex.analysis import Analysis, Review
from t3hex.analysis.scope import ANALYSIS_SECONDS, REVIEW_SECONDS
from t3hex.client.analysis import OnProgress
from t3hex.records import Record
from t3hex.rules import Position, Zen
from t3hex_cli.options import named_server, open_client
from t3hex_cli.output import note
from t3hex_cli.sources import is_game_id


class Analyser(Protocol):
    async def analyse(self, position: Position, seconds: float | None) -> Analysis: ...
    async def review(self, record: Record, seconds: float | None, on_progress: OnProgress) -> Review: ...
    async def choose_move(self, position: Position) -> str: ...


def analyser_for(argument: str) -> Analyser:
    """Chooses the server if one is named or the argument is a game id, and otherwise the local engine."""
    if is_game_id(argument):
        return _Server(argument)
    return _Server(None) if named_server() else _Local()


class _Server:
    def __init__(self, game_id: str | None) -> None:
        self._game_id = game_id

    async def analyse(self, position: Position, seconds: float | None) -> Analysis:
        async with open_client() as client:
            return await client.analyse(position, seconds=seconds)

    async def review(self, record: Record, seconds: float | None, on_progress: OnProgress) -> Review:
        async with open_client() as client:
            return await client.review(self._game_id or record, seconds=seconds, on_progress=on_progress)

    async def choose_move(self, position: Position) -> str:
        async with open_client() as client:
            return await client.zen_move(position)


class _Local:
    def __init__(self) -> None:
        from t3hex_cli.compiling import load_zen
        from t3hex_zen.studies.analysis import Analyst

        load_zen(note)
        self._analyst = Analyst(secrets.randbits(63))

    async def analyse(self, position: Position, seconds: float | None) -> Analysis:
        return self._analyst.analyse(position, _for(seconds or ANALYSIS_SECONDS))

    async def review(self, record: Record, seconds: float | None, on_progress: OnProgress) -> Review:
        from t3hex_zen.studies.review import Reviewer

        reviewer, moves = Reviewer(record, self._analyst), len(record.position.moves)
        while reviewer.moves_left:
            on_progress(moves - reviewer.moves_left, moves)
            reviewer.step(_for(seconds or REVIEW_SECONDS))
            await asyncio.sleep(0)  # Where Ctrl-C takes effect.
        return reviewer.review()

    async def choose_move(self, position: Position) -> str:
        from t3hex_zen import choose_move

        return choose_move(
            position, Zen.MASTER, seed=secrets.randbits(63), keep_thinking=_for(ANALYSIS_SECONDS)
        )


def _for(seconds: float) -> Callable[[], bool]:
    """Makes the engine's `keep_thinking` callback, which turns false after `seconds` or on Ctrl-C."""
    deadline, task = time.monotonic() + seconds, asyncio.current_task()
    return lambda: time.monotonic() < deadline and not (task and task.cancelling())
