"""RatingService."""

from collections.abc import Collection

from t3hex.ids import checked_id
from t3hex.refusals import Reason, Refusal
from t3hex.rules.offers import either
from t3hex.rules.rating import START
from t3hex.v1 import rating_pb2 as pb
from t3hex_rating.leaderboard import Leaderboard
from t3hex_rating.store import Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.paging import Page


class Handlers:
    def __init__(self, store: Store, leaderboard: Leaderboard, rated_sizes: Collection[int]) -> None:
        self._rated_sizes = rated_sizes
        self._leaderboard = leaderboard
        self._store = store

    async def get_ratings(self, request: pb.GetRatingsRequest, caller: Caller) -> pb.GetRatingsResponse:
        played = await self._store.ratings(caller.player_or_self(request.player_id))
        sizes = sorted({*self._rated_sizes, *played})
        return pb.GetRatingsResponse(
            ratings=[played.get(size, pb.Rating(size=size, rating=START)) for size in sizes]
        )

    async def list_rating_changes(
        self, request: pb.ListRatingChangesRequest, caller: Caller
    ) -> pb.ListRatingChangesResponse:
        page = Page.asked(request.page_size, request.page_token)
        changes, token = await self._store.history(
            caller.player_or_self(request.player_id), await self._with_ratings(request.size), page
        )
        return pb.ListRatingChangesResponse(changes=changes, next_page_token=token)

    async def get_game_ratings(
        self, request: pb.GetGameRatingsRequest, caller: Caller
    ) -> pb.GetGameRatingsResponse:
        return pb.GetGameRatingsResponse(
            changes=await self._store.changes_by(checked_id(request.game_id, "game"))
        )

    async def list_standings(
        self, request: pb.ListStandingsRequest, caller: Caller
    ) -> pb.ListStandingsResponse:
        size = await self._with_ratings(request.size)
        read = self._leaderboard.unlisted if request.unlisted else self._leaderboard.page
        standings, token = await read(size, request.page_size, request.page_token)
        own = await self._leaderboard.standing(size, caller.player_id)
        return pb.ListStandingsResponse(standings=standings, next_page_token=token, own_standing=own)

    async def _with_ratings(self, size: int) -> int:
        """A board that is no longer rated keeps the ratings that it has."""
        if size not in self._rated_sizes and not await self._store.has_ratings(size):
            sizes = either([str(size) for size in self._rated_sizes])
            raise Refusal(Reason.BOARD_NOT_OFFERED, f"Size {size} has no ratings. Choose {sizes}.")
        return size
