"""ClockAdminService."""

from collections.abc import Callable, Sequence

from t3hex.v1 import clock_admin_pb2 as pb
from t3hex_clock.store import Store
from t3hex_clock.timekeeper import Timekeeper
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.messaging.bus import Partition


class AdminHandlers:
    def __init__(
        self,
        partitions: Sequence[Partition],
        store: Store,
        timekeeper: Timekeeper,
        catch_up_soon: Callable[[], None],
    ) -> None:
        self._partitions = partitions
        self._store = store
        self._timekeeper = timekeeper
        self._catch_up_soon = catch_up_soon

    async def rebuild_deadlines(
        self, request: pb.RebuildDeadlinesRequest, caller: Caller
    ) -> pb.RebuildDeadlinesResponse:
        try:
            for partition in self._partitions:
                await self._store.drop(partition)
                await self._timekeeper.catch_up(partition)
        except BaseException:
            self._catch_up_soon()  # The deadlines must come back even if this call does not last.
            raise
        return pb.RebuildDeadlinesResponse(deadline_count=await self._store.count())
