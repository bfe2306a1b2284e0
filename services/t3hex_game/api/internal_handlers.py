"""GameInternalService."""

from t3hex.ids import checked_id, checked_player_id, derive_id
from t3hex.refusals import Reason, Refusal
from t3hex.rules.sides import SIDES, Side
from t3hex.setups import Setup
from t3hex.v1 import game_internal_pb2 as pb
from t3hex.v1.access_pb2 import ROLE_MATCHMAKER
from t3hex_game.api.lists import Lists
from t3hex_game.api.reasons import checked_reason
from t3hex_game.api.tournament_games import TournamentGames
from t3hex_game.commands.starter import Starter
from t3hex_game.storage.notes import Notes
from t3hex_game.storage.results import Results
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.paging import MAX_PAGE_SIZE, Page, page_size
from t3hex_runtime.rpc.request_ids import request_id_or_new


class InternalHandlers:
    def __init__(
        self,
        starter: Starter,
        results: Results,
        lists: Lists,
        notes: Notes,
        tournament_games: TournamentGames,
    ) -> None:
        self._starter = starter
        self._results = results
        self._lists = lists
        self._notes = notes
        self._tournament_games = tournament_games

    async def start_match(self, request: pb.StartMatchRequest, caller: Caller) -> pb.StartMatchResponse:
        setup = Setup.of(request.setup)
        if len(request.player_ids) != 2:
            raise Refusal(Reason.BAD_REQUEST, "A game needs two players.")
        first, second = (checked_id(player_id, "player") for player_id in request.player_ids)
        game_id = derive_id("match", request_id_or_new(request.request_id))
        if request.unrated_reason:
            await self._notes.add_unrated_reason(game_id, checked_reason(request.unrated_reason))
        side, rated = Side.TOP_BOTTOM if request.seated else None, request.rated and setup.can_be_rated
        # The matchmaker keeps bots out of its pools by their tokens, so the pools do not wait for `account`.
        people = caller.role == ROLE_MATCHMAKER
        game = await self._starter.start(
            game_id, setup, (first, second), side, rated=rated, known_people=people
        )
        if request.unrated_reason:
            game.unrated_reason = request.unrated_reason
        return pb.StartMatchResponse(game=game)

    async def read_finished_games(
        self, request: pb.ReadFinishedGamesRequest, caller: Caller
    ) -> pb.ReadFinishedGamesResponse:
        games, cursor = await self._results.after(
            request.cursor, page_size(request.page_size), *_share(request.partition)
        )
        return pb.ReadFinishedGamesResponse(games=games, cursor=cursor)

    async def list_games_in_play(
        self, request: pb.ListGamesInPlayRequest, caller: Caller
    ) -> pb.ListGamesInPlayResponse:
        player_id, page = (
            request.player_id and checked_player_id(request.player_id),
            Page.asked(MAX_PAGE_SIZE, request.page_token),
        )
        games, token = await self._lists.games_in_play(player_id, page, *_share(request.partition))
        return pb.ListGamesInPlayResponse(games=games, next_page_token=token)

    async def list_rated_positions(
        self, request: pb.ListRatedPositionsRequest, caller: Caller
    ) -> pb.ListRatedPositionsResponse:
        if request.size > 8:
            raise Refusal(Reason.BAD_REQUEST, "A board of over 8 × 8 does not fit in 64 bits.")
        pieces = [each.pieces for each in await self._lists.rated_positions() if each.size == request.size]
        top_bottom, left_right = ([both[side] for both in pieces] for side in SIDES)
        return pb.ListRatedPositionsResponse(top_bottom=top_bottom, left_right=left_right)

    async def play_tournament_round(
        self, request: pb.PlayTournamentRoundRequest, caller: Caller
    ) -> pb.PlayTournamentRoundResponse:
        return pb.PlayTournamentRoundResponse(outcomes=await self._tournament_games.play(request))

    async def list_voided_tournament_games(
        self, request: pb.ListVoidedTournamentGamesRequest, caller: Caller
    ) -> pb.ListVoidedTournamentGamesResponse:
        game_ids = await self._notes.voided_in_tournaments()
        return pb.ListVoidedTournamentGamesResponse(
            game_ids=[] if len(game_ids) == request.known_count else game_ids
        )


def _share(partition: pb.RedisPartition) -> tuple[int, int]:
    return partition.number, max(partition.count, 1)
