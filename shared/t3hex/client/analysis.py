"""The part of `Client` that asks Zen about positions and games."""

from collections.abc import Callable
from contextlib import aclosing

from google.protobuf.duration_pb2 import Duration

from t3hex.analysis import Analysis, Review
from t3hex.analysis.codec import decode_analysis, decode_review, encode_position
from t3hex.client.games import Game, game_id_of
from t3hex.client.session import Session
from t3hex.log.codec import encode_outcome
from t3hex.records import Record
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Zen
from t3hex.times import duration
from t3hex.v1 import bot_pb2, game_pb2

OnProgress = Callable[[int, int], object]

_ANALYSIS_CALL_SECONDS = 120  # The call may queue behind other analyses and Zen's moves.
_DAY = 86_400


class AnalysisCalls(Session):
    async def analyse(self, position: Position, *, seconds: float | None = None) -> Analysis:
        """The best moves for the side on turn. The server may think for less than `seconds`."""
        request = bot_pb2.AnalysePositionRequest(
            position=encode_position(position), think_time=_think_time(seconds)
        )
        return decode_analysis(
            await self._calls.unary(self._bot.AnalysePosition, request, _ANALYSIS_CALL_SECONDS)
        )

    async def zen_move(self, position: Position, level: Zen = Zen.MASTER) -> str:
        """The move that Zen would play in the position."""
        request = bot_pb2.ChooseMoveRequest(
            position=encode_position(position), level=game_pb2.ZenLevel.Value(f"ZEN_LEVEL_{level.name}")
        )
        answer = await self._calls.unary(self._bot.ChooseMove, request, _ANALYSIS_CALL_SECONDS)
        return answer.move

    async def review(
        self,
        game: Game | str | Record,
        *,
        seconds: float | None = None,
        on_progress: OnProgress | None = None,
    ) -> Review:
        """Reviews a game, with `seconds` for each move. `on_progress` gets the moves judged and the total."""
        request = bot_pb2.ReviewGameRequest(think_time=_think_time(seconds))
        if isinstance(game, Record):
            request.record.CopyFrom(encode_position(game.position))
            if game.outcome and (game.outcome.reason or game.outcome.winner is not None):
                request.outcome.CopyFrom(encode_outcome(game.outcome))
        else:
            request.game_id = game_id_of(game)

        # A retry restarts the review, so progress does not reset the retry deadline.
        async def attempt() -> Review:
            async with aclosing(self._calls.stream(self._bot.ReviewGame, request)) as responses:
                async for response in responses:
                    if response.HasField("review"):
                        return decode_review(response.review)
                    if on_progress is not None:
                        on_progress(response.progress.judged_move_count, response.progress.move_count)
            raise Refusal(Reason.SERVER_FAULT, "The server ended the review without a result.")

        return await self._calls.retried(attempt)


def _think_time(seconds: float | None) -> Duration | None:
    if seconds is not None and not 0.001 <= seconds <= _DAY:
        raise Refusal(Reason.BAD_REQUEST, f"The time to think is from 0.001 to {_DAY:,} s, not {seconds}.")
    return None if seconds is None else duration(round(seconds * 1000))
