"""RatingAdminService."""

import asyncio
from collections.abc import Callable

from t3hex.times import instant
from t3hex.v1 import rating_admin_pb2 as pb
from t3hex_rating.scorer import Scorer
from t3hex_rating.store import Store
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.rpc.paging import last_id_in

_CATCH_UP_SECONDS = 5
_LATEST = 2**62


class AdminHandlers:
    def __init__(self, store: Store, scorer: Scorer, catch_up_soon: Callable[[], None]) -> None:
        self._catch_up_soon = catch_up_soon
        self._store = store
        self._scorer = scorer

    async def list_all_ratings(
        self, request: pb.ListAllRatingsRequest, caller: Caller
    ) -> pb.ListAllRatingsResponse:
        as_of = (
            max(0, min(instant(request.as_of_time), _LATEST)) if request.HasField("as_of_time") else _LATEST
        )
        ratings, token = await self._store.all_ratings(as_of, last_id_in(request.page_token))
        return pb.ListAllRatingsResponse(ratings=ratings, next_page_token=token)

    async def drop_ratings(self, request: pb.DropRatingsRequest, caller: Caller) -> pb.DropRatingsResponse:
        await self._store.drop_all()
        self._catch_up_soon()
        return pb.DropRatingsResponse()

    async def catch_up_ratings(
        self, request: pb.CatchUpRatingsRequest, caller: Caller
    ) -> pb.CatchUpRatingsResponse:
        try:
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                await self._scorer.catch_up_everywhere()
        except TimeoutError:
            return pb.CatchUpRatingsResponse(caught_up=False)
        return pb.CatchUpRatingsResponse(caught_up=True)
