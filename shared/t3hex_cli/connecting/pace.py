"""How long an engine may think about a move, and how it is told."""

from collections.abc import Sequence
from typing import NamedTuple

from t3hex.log.codec import SIDES_BY_CODE
from t3hex.rules import Side
from t3hex.times import instant, millis
from t3hex.v1.game_pb2 import Game
from t3hex_cli.gtp.process import EngineProcess
from t3hex_cli.gtp.words import COLOURS

PLACEHOLDER = "{seconds}"

_LEAST_SECONDS = 0.1
_SHARE_OF_THE_LIMIT = 0.8  # Engines run over, and the move has yet to travel.
_TRAVEL_SECONDS = 1
_EMPTY_CELLS_A_MOVE = 3  # A game seldom fills over two thirds of the empty cells, with half of those our own.


class Pace(NamedTuple):
    seconds: float
    """The most that a move is given."""
    timeout: float
    """How long an engine may be silent beyond its time."""
    before_move: Sequence[str] = ()
    """The owner's GTP commands, in which `PLACEHOLDER` stands for the move's time."""

    def allowance(self, game: Game, now: int) -> float:
        """The seconds for the next move, which keep within the deadline and leave some bank for every later one."""
        until_deadline = (instant(game.deadline) - now) / 1000
        bounds = [self.seconds, _SHARE_OF_THE_LIMIT * until_deadline - _TRAVEL_SECONDS]
        seat = (game.top_bottom, game.left_right)[SIDES_BY_CODE[game.to_move]]
        if seat.HasField("bank_left"):
            bounds.append(millis(seat.bank_left) / 1000 / (len(game.legal_moves) / _EMPTY_CELLS_A_MOVE + 2))
        return round(max(min(bounds), _LEAST_SECONDS), 1)

    async def tell(self, engine: EngineProcess, side: Side, seconds: float) -> None:
        """GTP cannot state both a bank and a move limit, so the move's time goes as a period of one stone."""
        whole = max(1, int(seconds))
        if await engine.knows("time_settings"):
            await engine.try_to(f"time_settings 0 {whole} 1")
        time_left = f"time_left {COLOURS[side]} {whole}"
        if await engine.knows("time_left") and await engine.try_to(f"{time_left} 1") is None:
            await engine.try_to(time_left)  # MoHex and Wolve take no count of stones.
        for command in self.before_move:
            await engine.ask(command.replace(PLACEHOLDER, f"{seconds:g}"))
