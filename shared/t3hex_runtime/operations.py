"""OperationsService, as one replica answers it."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version

from t3hex.refusals import Reason, Refusal
from t3hex.times import timestamp
from t3hex.v1 import operations_pb2 as pb
from t3hex_runtime import wall_clock
from t3hex_runtime.callers import Caller
from t3hex_runtime.consumer import Consumer
from t3hex_runtime.errors import Outage
from t3hex_runtime.journal import Journal
from t3hex_runtime.loops import failing_loops
from t3hex_runtime.metrics import Gauges
from t3hex_runtime.paging import page_size

_LATEST_NS = 2**63 - 1


class Operations:
    def __init__(
        self, service: str, require_ready: Callable[[], Awaitable[None]], gauges: Gauges, journal: Journal
    ) -> None:
        self.consumer: Consumer | None = None
        self._service = service
        self._require_ready = require_ready
        self._gauges = gauges
        self._journal = journal
        self._start_time = timestamp(wall_clock.now())

    async def get_status(self, request: pb.GetStatusRequest, caller: Caller) -> pb.GetStatusResponse:
        status = pb.ReplicaStatus(
            service=self._service, version=version("t3hex"), start_time=self._start_time
        )
        try:
            await self._require_ready()
            status.ready = True
            for measure, value in (await self._gauges.measure()).items():
                status.measures[measure.name] = value
                status.troubles.extend([measure.trouble.format(value)] if value > measure.limit else [])
            status.troubles.extend(failing_loops())
        except Outage as outage:
            status.troubles.append(f"It cannot reach {outage.dependency}: {outage.cause}")
        return pb.GetStatusResponse(replicas=[status])

    async def list_set_aside_entries(
        self, request: pb.ListSetAsideEntriesRequest, caller: Caller
    ) -> pb.ListSetAsideEntriesResponse:
        return pb.ListSetAsideEntriesResponse(
            entries=await self.consumer.set_aside_entries() if self.consumer else []
        )

    async def retry_set_aside_entries(
        self, request: pb.RetrySetAsideEntriesRequest, caller: Caller
    ) -> pb.RetrySetAsideEntriesResponse:
        if self.consumer is None or request.service != self._service:
            raise Refusal(Reason.BAD_REQUEST, "Name a service that follows a stream: bot, clock or rating.")
        handled, unreadable = await self.consumer.retry_set_aside(discard=request.discard)
        return pb.RetrySetAsideEntriesResponse(handled_count=handled, unreadable_count=unreadable)

    async def list_actions(self, request: pb.ListActionsRequest, caller: Caller) -> pb.ListActionsResponse:
        before = request.before_time.seconds * 10**9 + request.before_time.nanos
        before = before if 0 < before < _LATEST_NS else _LATEST_NS
        shelf = self._journal.shelf
        return pb.ListActionsResponse(
            actions=await shelf.latest(page_size(request.page_size), before) if shelf else []
        )
