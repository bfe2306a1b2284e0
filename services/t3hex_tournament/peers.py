"""What the tournament service asks of `game` and `rating`."""

from collections.abc import Iterable, Sequence

from t3hex.log.codec import decode_outcome
from t3hex.log.events import Outcome
from t3hex.refusals import Reason, Refusal
from t3hex.rules import T3
from t3hex.rules.offers import boards_in_words
from t3hex.rules.rating import START
from t3hex.tournaments import Pairing
from t3hex.v1 import game_internal_pb2 as internal
from t3hex.v1.game_internal_pb2_grpc import GameInternalServiceStub
from t3hex.v1.game_pb2 import ListVariantsRequest, Setup
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex.v1.rating_pb2 import GetRatingsRequest
from t3hex.v1.rating_pb2_grpc import RatingServiceStub
from t3hex.v1.tournament_pb2 import Tournament
from t3hex_runtime.errors import Outage
from t3hex_runtime.rpc.peers import Peer
from t3hex_runtime.telemetry.logs import log


class Peers:
    def __init__(self, game: Peer, rating: Peer) -> None:
        self._game = game
        self._rating = rating
        self._internal = GameInternalServiceStub(game.channel)
        self._list_variants = GameServiceStub(game.channel).ListVariants
        self._get_ratings = RatingServiceStub(rating.channel).GetRatings

    async def play(self, tournament: Tournament, pairings: Iterable[Pairing]) -> dict[str, Outcome]:
        """Starts those of the games that do not exist, and returns the outcomes of those that are over."""
        request = internal.PlayTournamentRoundRequest(
            tournament_id=tournament.tournament_id,
            round=tournament.round,
            setup=tournament.terms.setup,
            rated=tournament.terms.rated,
            boards=[
                internal.TournamentBoard(top_bottom_player_id=first, left_right_player_id=second)
                for first, second in (pairing.players for pairing in pairings)
            ],
        )
        answer = await self._game.call(self._internal.PlayTournamentRound, request)
        return {game_id: decode_outcome(outcome) for game_id, outcome in answer.outcomes.items()}

    async def voided_games(self, known_count: int) -> Sequence[str]:
        request = internal.ListVoidedTournamentGamesRequest(known_count=known_count)
        return list((await self._game.call(self._internal.ListVoidedTournamentGames, request)).game_ids)

    async def require_rated(self, setup: Setup) -> None:
        variants = (await self._game.call(self._list_variants, ListVariantsRequest())).variants
        sizes = [size for each in variants if each.variant == setup.variant for size in each.rated_sizes]
        if setup.size not in sizes:
            choices = f" Choose {boards_in_words(sizes)}." if sizes else ""
            message = f"That board has no rating, so the tournament cannot be rated.{choices}"
            raise Refusal(Reason.BOARD_NOT_OFFERED, message)

    async def rating_of(self, player_id: str, setup: Setup) -> int:
        """While `rating` is down, a player is seeded as a newcomer."""
        try:
            answer = await self._rating.call(self._get_ratings, GetRatingsRequest(player_id=player_id))
        except Outage as outage:
            log.warning(
                "a player is seeded without their rating", player_id=player_id, cause=repr(outage.cause)
            )
            return START
        on_board = (
            each.rating for each in answer.ratings if (T3.name, each.size) == (setup.variant, setup.size)
        )
        return next(on_board, START)
