"""BotService."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from t3hex.analysis import Review
from t3hex.analysis.codec import decode_position, decode_record, encode_analysis, encode_review
from t3hex.analysis.scope import ANALYSIS_SECONDS, REVIEW_SECONDS, require_mover
from t3hex.ids import checked_id
from t3hex.log.codec import decode_outcome
from t3hex.log.views import position_in
from t3hex.records import Record
from t3hex.refusals import Reason, Refusal
from t3hex.times import millis
from t3hex.v1 import bot_pb2 as pb
from t3hex.v1 import game_pb2
from t3hex_bot.fair_queue import Asker
from t3hex_bot.rated_positions import RatedPositions
from t3hex_bot.study import Study
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.counters import RateLimit
from t3hex_runtime.rpc.peers import Peer, get_game, live_games

_ANALYSES_IN_A_REVIEW = 10
"""A review counts as this many analyses, both against a player's limit and in the time that it may take."""


class Handlers:
    def __init__(self, study: Study, game: Peer, limit: RateLimit, longest_ms: int) -> None:
        self._study = study
        self._game = game
        self._rated = RatedPositions(game)
        self._limit = limit
        self._longest_ms = longest_ms

    async def analyse_position(
        self, request: pb.AnalysePositionRequest, caller: Caller
    ) -> pb.AnalysePositionResponse:
        position = decode_position(request.position)
        to_move, think_ms = require_mover(position), self._think_ms(request, ANALYSIS_SECONDS)
        await self._require_no_rated_game(caller)
        await self._limit.spend(caller.player_id)
        await self._rated.require_none_in_play([position])
        return encode_analysis(await self._study.analyse(_asker(caller), position, think_ms), to_move)

    async def review_game(
        self, request: pb.ReviewGameRequest, caller: Caller
    ) -> AsyncGenerator[pb.ReviewGameResponse]:
        think_ms = self._think_ms(request, REVIEW_SECONDS)
        await self._require_no_rated_game(caller)
        record, rated = await self._record(request)
        moves = len(record.position.moves)
        think_ms = min(think_ms, self._longest_ms * _ANALYSES_IN_A_REVIEW // max(1, moves))
        await self._limit.spend(caller.player_id, _ANALYSES_IN_A_REVIEW)
        await self._rated.require_none_in_play(record.positions(), rated=rated)
        async with aclosing(self._study.review(_asker(caller), record, think_ms)) as updates:
            async for update in updates:
                if isinstance(update, Review):
                    yield pb.ReviewGameResponse(review=encode_review(update))
                else:
                    progress = pb.ReviewProgress(judged_move_count=update, move_count=moves)
                    yield pb.ReviewGameResponse(progress=progress)

    def _think_ms(self, request: pb.AnalysePositionRequest | pb.ReviewGameRequest, usual: float) -> int:
        asked = millis(request.think_time) if request.HasField("think_time") else round(usual * 1000)
        if asked < 1:
            raise Refusal(Reason.BAD_REQUEST, "The time to think must be at least a millisecond.")
        return min(asked, self._longest_ms)

    async def _require_no_rated_game(self, caller: Caller) -> None:
        async with aclosing(live_games(self._game, caller.player_id)) as pages:
            async for page in pages:
                if game := next((game for game in page if game.rated), None):
                    message = (
                        f"Zen gives no advice while you are in a rated game. Finish {game.game_id} first."
                    )
                    raise Refusal(Reason.IN_RATED_GAME, message, {"game_id": game.game_id})

    async def _record(self, request: pb.ReviewGameRequest) -> tuple[Record, bool]:
        """Also returns whether it is a rated game of this server."""
        if request.HasField("record"):
            return decode_record(
                request.record, request.outcome if request.HasField("outcome") else None
            ), False
        if not request.HasField("game_id") or request.HasField("outcome"):
            raise Refusal(Reason.BAD_REQUEST, "Give either a game's id, or a record and perhaps its outcome.")
        game = await get_game(self._game, checked_id(request.game_id, "game"))
        if game.status == game_pb2.GAME_STATUS_PLAYING:
            raise Refusal(Reason.GAME_NOT_OVER, "That game is still being played. Review it when it is over.")
        return Record(position_in(game), outcome=decode_outcome(game.outcome)), game.rated


def _asker(caller: Caller) -> Asker:
    return Asker(caller.address, caller.player_id)
