"""ClockService."""

from collections.abc import Callable

from t3hex.ids import checked_id
from t3hex.log.events import Instant
from t3hex.times import timestamp
from t3hex.v1 import clock_pb2 as pb
from t3hex_clock.timekeeper import Timekeeper
from t3hex_runtime.auth.callers import Caller


class Handlers:
    def __init__(self, timekeeper: Timekeeper, now: Callable[[], Instant]) -> None:
        self._timekeeper = timekeeper
        self._now = now

    async def get_clock(self, request: pb.GetClockRequest, caller: Caller) -> pb.GetClockResponse:
        return pb.GetClockResponse(clock=await self._timekeeper.read(checked_id(request.game_id, "game")))

    async def get_server_time(
        self, request: pb.GetServerTimeRequest, caller: Caller
    ) -> pb.GetServerTimeResponse:
        return pb.GetServerTimeResponse(time=timestamp(self._now()))
