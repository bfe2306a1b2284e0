"""Gives each database node a lane: a connection, a referee and a heartbeat. So a slow node holds up only its games."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from t3hex.log.commands import Abort, Start
from t3hex.log.game_log import Step
from t3hex_game.commands.heartbeat import Heartbeat, Replica
from t3hex_game.commands.referee import Referee
from t3hex_game.delivery.publisher import Origin
from t3hex_game.storage.shards import ShardMap, Shards
from t3hex_runtime.auth.callers import ANONYMOUS
from t3hex_runtime.errors import Outage, StartError
from t3hex_runtime.loops import Settable, forever
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import log

_POLL_SECONDS = 2
_SETTLED_MS = 10_000  # By when, after an outage, `clock` has had each game's time given back.


class Lane(NamedTuple):
    connection: Database
    heartbeat: Heartbeat
    referee: Referee


class Lanes:
    def __init__(
        self,
        database: Database,
        shards: Shards,
        replica: Replica,
        open_lane: Callable[[int], Awaitable[Lane]],
    ) -> None:
        self.replica = replica
        self._database = database
        self._shards = shards
        self._open_lane = open_lane
        self._lanes: dict[int, Lane] = {}
        self._tasks: dict[int, list[asyncio.Task[None]]] = {}

    async def open(self) -> None:
        await self._adopt(ShardMap(await ShardMap.read(self._database)))

    def referee_of(self, game_id: str) -> Referee:
        return self._lanes[self._shards.map.node_of(game_id)].referee

    async def carry_out(self, game_id: str, command: Start | Abort, address: str = "") -> Step:
        """Submits a command, for a handler that waits for the answer."""
        done, origin = Settable[Step | Exception](), Origin(address, tracing.traceparent())
        self.referee_of(game_id).submit(game_id, command, ANONYMOUS, lambda _, end: done.set(end), origin)
        if isinstance(end := await done, Exception):
            raise end
        return end

    @property
    def outage_end(self) -> int:
        return max([lane.heartbeat.outage_end for lane in self._lanes.values()])

    def is_working(self) -> bool:
        return any(lane.heartbeat.is_working() for lane in self._lanes.values())

    def note_failure(self) -> None:
        for lane in self._lanes.values():
            lane.heartbeat.note_failure()

    def queue_seconds(self) -> float:
        """A worker that is down is no reason to refuse games that the others could hold."""
        return max((self._lanes[node].referee.queue_seconds() for node in self._shards.up()), default=0)

    async def run(self, until_ready: Callable[[], Awaitable[None]]) -> None:
        """Heartbeats start once this replica can check tokens. Until then it takes no move, which is an outage."""

        async def heartbeat_once_ready(lane: Lane) -> None:
            await until_ready()
            await lane.heartbeat.run()

        def start_new_lanes() -> None:
            for node in self._lanes.keys() - self._tasks.keys():
                jobs = heartbeat_once_ready(self._lanes[node]), self._lanes[node].referee.run()
                self._tasks[node] = [group.create_task(job) for job in jobs]

        async def follow_the_shards() -> None:
            await asyncio.sleep(_POLL_SECONDS)
            self._close_unused_lanes()
            if (shards := await ShardMap.read(self._database)) != self._shards.map.shards:
                await self._until_settled(set(self._shards.map.shards) - set(shards))
                try:
                    await self._adopt(ShardMap(shards))
                except StartError as error:
                    raise Outage("its database", error) from None
                finally:
                    start_new_lanes()
                log.info("the shards have moved", nodes=len(self._shards.map.keys))

        async with asyncio.TaskGroup() as group:
            start_new_lanes()
            await forever(follow_the_shards)

    async def _until_settled(self, moved: set[tuple[int, int]]) -> None:
        """A shard keeps its old lane until its games have got back any time that its move cost them."""
        seen, heartbeats = self.replica.now(), [self._lanes[node].heartbeat for _, node in moved]
        while any(  # noqa: ASYNC110
            each.proven < seen or self.replica.now() < each.outage_end + _SETTLED_MS for each in heartbeats
        ):
            await asyncio.sleep(0.1)

    async def _adopt(self, shard_map: ShardMap) -> None:
        for node in shard_map.keys.keys() - self._lanes.keys():
            self._lanes[node] = await self._open_lane(node)
        self._shards.map = shard_map

    def _close_unused_lanes(self) -> None:
        for node in self._lanes.keys() - self._shards.map.keys.keys():
            if self._lanes[node].referee.is_idle():
                for task in self._tasks.pop(node):
                    task.cancel()
                self._lanes.pop(node).connection.close()
                self._shards.silent_since.pop(node, None)
