"""OperationsService, as one replica answers it."""

from collections.abc import Awaitable, Callable, Iterable
from importlib.metadata import version

from t3hex.refusals import Reason, Refusal
from t3hex.rules.offers import either
from t3hex.times import timestamp
from t3hex.v1 import operations_pb2 as pb
from t3hex_runtime import wall_clock
from t3hex_runtime.auth.audit_log import AuditLog
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import failing_loops
from t3hex_runtime.messaging.consumer import Consumer
from t3hex_runtime.rpc.paging import page_size, time_in
from t3hex_runtime.services import CONSUMERS
from t3hex_runtime.telemetry.metrics import Gauges


class Operations:
    def __init__(
        self, service: str, require_ready: Callable[[], Awaitable[None]], gauges: Gauges, audit_log: AuditLog
    ) -> None:
        self.consumer: Consumer | None = None
        self.disk_trouble: Callable[[], str] = lambda: ""
        self._service = service
        self._require_ready = require_ready
        self._gauges = gauges
        self._audit_log = audit_log
        self._start_time = timestamp(wall_clock.now())

    async def get_status(self, request: pb.GetStatusRequest, caller: Caller) -> pb.GetStatusResponse:
        status = pb.ReplicaStatus(
            service=self._service, version=version("t3hex"), start_time=self._start_time
        )
        status.troubles.extend(filter(None, [self.disk_trouble()]))
        try:
            await self._require_ready()
            status.ready = True
            for measure, value in (await self._gauges.measure()).items():
                status.measures[measure.name] = value
                status.troubles.extend([measure.trouble.format(value)] if value > measure.limit else [])
        except Outage as outage:
            status.troubles.append(outage.trouble)
        status.troubles.extend([trouble for trouble in failing_loops() if trouble not in status.troubles])
        return pb.GetStatusResponse(replicas=[status])

    async def list_set_aside_entries(
        self, request: pb.ListSetAsideEntriesRequest, caller: Caller
    ) -> pb.ListSetAsideEntriesResponse:
        return pb.ListSetAsideEntriesResponse(
            entries=await self.consumer.dead_letters() if self.consumer else []
        )

    async def retry_set_aside_entries(
        self, request: pb.RetrySetAsideEntriesRequest, caller: Caller
    ) -> pb.RetrySetAsideEntriesResponse:
        if self.consumer is None or request.service != self._service:
            raise Refusal(Reason.BAD_REQUEST, f"Name a service that follows a stream: {either(CONSUMERS)}.")
        handled, unreadable = await self.consumer.retry_dead_letters(discard=request.discard)
        return pb.RetrySetAsideEntriesResponse(handled_count=handled, unreadable_count=unreadable)

    async def list_actions(self, request: pb.ListActionsRequest, caller: Caller) -> pb.ListActionsResponse:
        size, store = page_size(request.page_size), self._audit_log.store
        before = time_in(request.page_token)
        return page_of_actions(await store.latest(size + 1, before) if store else [], size)


def page_of_actions(actions: Iterable[pb.Action], size: int, *, more: bool = False) -> pb.ListActionsResponse:
    """Returns a page of the newest actions. `more` says that older ones exist besides those given."""
    newest_first = sorted(actions, key=lambda action: -action.time.ToNanoseconds())
    page = pb.ListActionsResponse(actions=newest_first[:size])
    if more or len(newest_first) > size:
        page.next_page_token = str(page.actions[-1].time.ToNanoseconds())
    return page
