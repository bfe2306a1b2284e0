"""BotService."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from t3hex.analysis import Review
from t3hex.analysis.codec import (
    decode_position,
    decode_record,
    encode_analysis,
    encode_puzzle,
    encode_review,
    encode_survey,
)
from t3hex.analysis.scope import ANALYSIS_SECONDS, REVIEW_SECONDS, require_in_scope, require_mover
from t3hex.ids import checked_id
from t3hex.log.codec import decode_outcome
from t3hex.log.views import position_in
from t3hex.records import Record
from t3hex.refusals import Reason, Refusal
from t3hex.rules import Position, Zen, variant_named
from t3hex.times import millis
from t3hex.v1 import bot_pb2 as pb
from t3hex.v1 import game_pb2
from t3hex_bot.boards import Replays, games_in
from t3hex_bot.fair_queue import Asker
from t3hex_bot.puzzles import Puzzles
from t3hex_bot.rated_positions import RatedPositions
from t3hex_bot.study import Study
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.counters import RateLimit
from t3hex_runtime.rpc.peers import Peer, get_game, live_games

_ANALYSES_IN_A_REVIEW = 10
"""A review counts as this many analyses, both against a player's limit and in the time that it may take."""

_LONGEST_FREE_REPLAY = 65
"""No game on Zen's boards has more moves. A longer replay counts as an analysis."""

_LEVELS = {
    game_pb2.ZEN_LEVEL_UNSPECIFIED: Zen.MASTER,
    game_pb2.ZEN_LEVEL_CALM: Zen.CALM,
    game_pb2.ZEN_LEVEL_MASTER: Zen.MASTER,
}


class Handlers:
    def __init__(self, study: Study, replays: Replays, game: Peer, limit: RateLimit, longest_ms: int) -> None:
        self._study = study
        self._replays = replays
        self._game = game
        self._rated = RatedPositions(game)
        self._puzzles = Puzzles()
        self._limit = limit
        self._longest_ms = longest_ms

    async def analyse_position(
        self, request: pb.AnalysePositionRequest, caller: Caller
    ) -> pb.AnalysePositionResponse:
        position = decode_position(request.position)
        to_move, think_ms = require_mover(position), self._think_ms(request, ANALYSIS_SECONDS)
        await self._admit_advice(caller, position)
        if request.every_move:
            return encode_survey(await self._study.survey(_asker(caller), position, think_ms), to_move)
        return encode_analysis(await self._study.analyse(_asker(caller), position, think_ms), to_move)

    async def choose_move(self, request: pb.ChooseMoveRequest, caller: Caller) -> pb.ChooseMoveResponse:
        position = decode_position(request.position)
        require_mover(position)
        if (level := _LEVELS.get(request.level)) is None:
            raise Refusal(Reason.BAD_REQUEST, "Choose a level: ZEN_LEVEL_CALM or ZEN_LEVEL_MASTER.")
        await self._admit_advice(caller, position)
        think_ms = min(ANALYSIS_SECONDS * 1000, self._longest_ms)
        return pb.ChooseMoveResponse(move=await self._study.choose(_asker(caller), position, level, think_ms))

    async def replay_game(self, request: pb.ReplayGameRequest, caller: Caller) -> pb.ReplayGameResponse:
        if len(request.record.moves) > _LONGEST_FREE_REPLAY:
            await self._limit.spend(caller.player_id)
        return await self._replays.replay(_asker(caller), request.record)

    async def read_records(self, request: pb.ReadRecordsRequest, caller: Caller) -> pb.ReadRecordsResponse:
        await self._limit.spend(caller.player_id)
        return await self._study.do(_asker(caller), lambda _: games_in(request.data, request.size or None))

    async def get_puzzle(self, request: pb.GetPuzzleRequest, caller: Caller) -> pb.GetPuzzleResponse:
        puzzle = self._puzzles.numbered(request.number)
        await self._admit_advice(caller, puzzle.position)
        return encode_puzzle(puzzle, len(self._puzzles))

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

    async def _admit_advice(self, caller: Caller, position: Position) -> None:
        await self._require_no_rated_game(caller)
        await self._limit.spend(caller.player_id)
        await self._rated.require_none_in_play([position])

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
        require_in_scope(variant_named(game.variant), game.size)
        if game.status == game_pb2.GAME_STATUS_PLAYING:
            raise Refusal(Reason.GAME_NOT_OVER, "That game is still being played. Review it when it is over.")
        return Record(position_in(game), outcome=decode_outcome(game.outcome)), game.rated


def _asker(caller: Caller) -> Asker:
    return Asker(caller.address, caller.player_id)
