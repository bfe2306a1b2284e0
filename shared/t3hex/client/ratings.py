"""The part of `Client` that reads ratings."""

import asyncio
from collections.abc import AsyncGenerator

from t3hex.client.games import Game
from t3hex.client.session import PAGE_SIZE, Session
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import rating_pb2


class RatingCalls(Session):
    async def ratings(self, player_id: str = "") -> dict[int, rating_pb2.Rating]:
        """Returns a player's ratings, by default your own, by board size."""
        answer = await self._calls.unary(
            self._ratings.GetRatings, rating_pb2.GetRatingsRequest(player_id=player_id)
        )
        return {rating.size: rating for rating in answer.ratings}

    async def rating_changes(self, size: int, player_id: str = "") -> AsyncGenerator[rating_pb2.RatingChange]:
        """Yields a player's rating changes on one board size, newest first."""
        request = rating_pb2.ListRatingChangesRequest(player_id=player_id, size=size, page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._ratings.ListRatingChanges, request):
            for change in page.changes:
                yield change

    async def rating_change(self, game: Game) -> rating_pb2.RatingChange:
        """Returns how a finished, rated game changed your rating. Waits until the game has been counted."""
        if not (game.you and game.winner and game.message.rated):
            raise Refusal(Reason.BAD_REQUEST, "Only your own finished, rated games move your rating.")
        request = rating_pb2.GetGameRatingsRequest(game_id=game.game_id)
        while True:
            for change in (await self._calls.unary(self._ratings.GetGameRatings, request)).changes:
                if change.player_id == game.viewer_id:
                    return change
            await asyncio.sleep(0.1)

    async def leaderboard(self, size: int) -> AsyncGenerator[rating_pb2.Standing]:
        """Yields the leaderboard for one board size, best first."""
        request = rating_pb2.ListStandingsRequest(size=size, page_size=PAGE_SIZE)
        async for page in self._calls.pages(self._ratings.ListStandings, request):
            for standing in page.standings:
                yield standing

    async def standing(self, size: int) -> rating_pb2.Standing | None:
        """Returns your own row of the leaderboard, or None if you have none."""
        request = rating_pb2.ListStandingsRequest(size=size, page_size=1)
        page = await self._calls.unary(self._ratings.ListStandings, request)
        return page.own_standing if page.HasField("own_standing") else None
