"""The commands of `Play` that other services answer: seeks, rematch offers and subscriptions."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, aclosing
from typing import Any

import grpc
from cachetools import TTLCache

from t3hex.client.rpc.transport import Metadata
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1 import matchmaker_pb2 as matchmaker
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex.v1.matchmaker_pb2_grpc import MatchmakerServiceStub
from t3hex.v1.rating_pb2 import GetGameRatingsRequest
from t3hex.v1.rating_pb2_grpc import RatingServiceStub
from t3hex.v1.tournament_pb2 import TOURNAMENT_FILTER_ENTERED, GetTournamentRequest, ListTournamentsRequest
from t3hex.v1.tournament_pb2_grpc import TournamentServiceStub
from t3hex_gateway.new_games import THIS_GATEWAY, NewGames
from t3hex_gateway.proxy import refusal_of, responses_of
from t3hex_runtime.errors import CallAgain
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.play.session import Feed, Session
from t3hex_runtime.rpc.methods import FORWARDED_FOR
from t3hex_runtime.rpc.peers import CALL_SECONDS

# A subscription is a plain call that the gateway repeats: soon at first, and then at this pace.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 1.5
_SHARED_SECONDS = 0.5
_CALLS_PER_SECOND = 100  # For one address. If it has more subscriptions than that allows, they all slow down.


class Feeds:
    def __init__(
        self, channels: dict[str, grpc.aio.Channel], admission: Admission, new_games: NewGames
    ) -> None:
        self._new_games = new_games
        self._admission = admission
        self._open: Counter[str] = Counter()
        self._games = GameServiceStub(channels["game"])
        self._matchmaker = MatchmakerServiceStub(channels["matchmaker"])
        self._ratings = RatingServiceStub(channels["rating"])
        self._tournaments = TournamentServiceStub(channels["tournament"])
        self._shared: TTLCache[tuple[str, bytes], Any] = TTLCache(1_000, _SHARED_SECONDS)

    def open(self, request: pb.PlayRequest, session: Session, seek_seconds: float | None = None) -> Feed:
        """After `seek_seconds`, a seek or a rematch must be sent again."""
        match request.WhichOneof("command"):
            case "seek":
                seek = matchmaker.SeekRequest(request_id=request.seek.request_id, setups=request.seek.setups)
                return self._seek(self._matchmaker.Seek, seek, session, seek_seconds)
            case "challenge":
                wish = request.challenge
                challenge = matchmaker.ChallengeRequest(
                    request_id=wish.request_id, setup=wish.setup, opponent=wish.opponent
                )
                return self._seek(self._matchmaker.Challenge, challenge, session)
            case "rematch":
                again = request.rematch
                rematch = matchmaker.RematchRequest(request_id=again.request_id, game_id=again.game_id)
                return self._seek(self._matchmaker.Rematch, rematch, session, seek_seconds)
            case "watch_rematch_offer":
                offer = matchmaker.GetRematchOfferRequest(game_id=request.watch_rematch_offer.game_id)
                return self._changes("matchmaker", self._matchmaker.GetRematchOffer, offer, session, _offer)
            case "subscribe" if request.subscribe.HasField("challenges"):
                return self._challenges(session)
        return self._subscription(request.subscribe, session)

    async def _seek(
        self, method: Any, request: object, session: Session, seconds: float | None = None
    ) -> Feed:
        try:
            with ExitStack() as unanswered:
                unanswered.enter_context(self._new_games.until_answered(session.forwarded_for))
                call = method(request, metadata=_metadata(session), timeout=seconds)
                async with aclosing(responses_of(call, unanswered)) as responses:
                    async for response in responses:
                        yield _seek_answer(response.status)
        except grpc.aio.AioRpcError as error:
            if error.code() is grpc.StatusCode.DEADLINE_EXCEEDED:
                raise CallAgain from None
            raise refusal_of(error, "matchmaker") from None

    async def _challenges(self, session: Session) -> Feed:
        """Nearly every tab wants these and they seldom change, so the matchmaker streams them."""
        call = self._matchmaker.WatchChallenges(
            matchmaker.WatchChallengesRequest(), metadata=_metadata(session)
        )
        try:
            async with aclosing(responses_of(call, ExitStack())) as responses:
                async for response in responses:
                    yield _current(response)
        except grpc.aio.AioRpcError as error:
            raise refusal_of(error, "matchmaker") from None

    async def _subscription(self, topic: pb.Subscribe, session: Session) -> Feed:
        method: Any
        request: Any
        match topic.WhichOneof("topic"):
            case "pools":
                service, method, request = (
                    "matchmaker",
                    self._matchmaker.ListPools,
                    matchmaker.ListPoolsRequest(),
                )
            case "bots":
                service, method, request = (
                    "matchmaker",
                    self._matchmaker.ListBots,
                    matchmaker.ListBotsRequest(),
                )
            case "live_games":
                service, method, request = "game", self._games.ListLiveGames, topic.live_games
            case "challenge_code":
                request = matchmaker.GetChallengeRequest(code=topic.challenge_code, any_state=True)
                service, method = "matchmaker", self._matchmaker.GetChallenge
            case "ratings_game_id":
                request = GetGameRatingsRequest(game_id=topic.ratings_game_id)
                service, method = "rating", self._ratings.GetGameRatings
            case "tournament_id":
                request = GetTournamentRequest(tournament_id=topic.tournament_id)
                service, method = "tournament", self._tournaments.GetTournament
            case "entered_tournaments":
                request = ListTournamentsRequest(filter=TOURNAMENT_FILTER_ENTERED)
                service, method = "tournament", self._tournaments.ListTournaments
            case _:
                raise Refusal(Reason.BAD_REQUEST, "The subscription names no topic that this server knows.")
        shared = topic.WhichOneof("topic") not in ("challenge_code", "entered_tournaments")
        async with aclosing(
            self._changes(service, method, request, session, _current, shared=shared)
        ) as answers:
            async for answer in answers:
                yield answer

    async def _changes(
        self,
        service: str,
        method: Any,
        request: Any,
        session: Session,
        as_answer: Callable[[Any], pb.PlayAnswer],
        *,
        shared: bool = False,
    ) -> Feed:
        """With `shared`, the response is the same for every player, so a recent one serves them all."""
        key, pause, sent = (request.DESCRIPTOR.name, request.SerializeToString()), _FIRST_PAUSE, None
        address = self._admission.address(THIS_GATEWAY, session.forwarded_for)
        self._open[address] += 1
        try:
            while True:
                if sent is None or (response := self._shared.get(key)) is None:
                    response = await _call(service, method, request, session)
                    if shared:
                        self._shared[key] = response
                if response != sent and not session.congested:
                    yield as_answer(sent := response)
                await asyncio.sleep(max(pause, self._open[address] / _CALLS_PER_SECOND))
                pause = min(2 * pause, _LONGEST_PAUSE)
        finally:
            self._open[address] -= 1
            if not self._open[address]:
                del self._open[address]


async def _call(service: str, method: Any, request: object, session: Session) -> Any:
    try:
        return await method(request, metadata=_metadata(session), timeout=CALL_SECONDS)
    except grpc.aio.AioRpcError as error:
        raise refusal_of(error, service) from None


def _metadata(session: Session) -> Metadata:
    return ("authorization", session.authorization), (FORWARDED_FOR, session.forwarded_for)


def _seek_answer(status: matchmaker.SeekStatus) -> pb.PlayAnswer:
    if status.HasField("matched"):
        return pb.PlayAnswer(matched=status.matched)
    return pb.PlayAnswer(waiting=pb.SeekWaiting(seek_id=status.waiting.seek_id, code=status.waiting.code))


def _offer(response: matchmaker.GetRematchOfferResponse) -> pb.PlayAnswer:
    return pb.PlayAnswer(rematch_offer=pb.RematchOffer(player_id=response.player_id))


def _current(response: Any) -> pb.PlayAnswer:
    answer = pb.PlayAnswer()
    answer.current.Pack(response)
    return answer
