"""Publishes committed steps to Redis: at once, and from the outbox if that never happened. Those are listed too."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from t3hex.log.game_log import Step
from t3hex.log.views import encoded_view
from t3hex.v1.game_internal_pb2 import PublishedBatch, PublishedEvent
from t3hex.wire import field
from t3hex_game.delivery.link import Batch, Link
from t3hex_game.storage.outbox import Commit, Outbox
from t3hex_game.storage.store import Store
from t3hex_runtime.loops import forever, wait_and_clear
from t3hex_runtime.messaging import event_streams
from t3hex_runtime.messaging.bus import Bus, Partition

# Whatever overflows these queues is still in the outbox.
_UNSENT_COMMITS = 64
_UNMARKED_COMMITS = 20_000
_COMMITS_AT_ONCE = 4
_SWEEP_SECONDS = 1
_MARK_SECONDS = 0.25

_EVENT = field(PublishedBatch, "events")
_GAME = field(PublishedEvent, "game")


class Origin(NamedTuple):
    """Where a command came from."""

    address: str = ""
    traceparent: str = ""


class Committed(NamedTuple):
    """A step, and the encoded `Game` after it."""

    step: Step
    view: bytes
    origin: Origin = Origin()


class Publisher:
    def __init__(self, store: Store, outbox: Outbox, bus: Bus, links: Mapping[Partition, Link]) -> None:
        self._store = store
        self._outbox = outbox
        self._bus = bus
        self._links = links
        self._unsent: deque[Sequence[Committed]] = deque(maxlen=_UNSENT_COMMITS)
        self._unmarked: deque[Commit] = deque(maxlen=_UNMARKED_COMMITS)
        self._to_send = asyncio.Event()
        self._to_mark = asyncio.Event()
        self._pause = 0.0

    def publish(self, commit: Sequence[Committed], window: float = 0) -> None:
        """Takes the steps of one commit. While commits are `window` seconds apart, a few are sent together."""
        if commit:
            self._unsent.append(commit)
            self._pause = window * _COMMITS_AT_ONCE
            self._to_send.set()

    async def run(self) -> None:
        await asyncio.gather(
            forever(self._send_fresh),
            forever(self._mark_published, pause=_MARK_SECONDS),
            forever(self._sweep, pause=_SWEEP_SECONDS),
        )

    async def _send_fresh(self) -> None:
        await wait_and_clear(self._to_send)
        commits = [self._unsent.popleft() for _ in range(len(self._unsent))]
        await self._send((committed for commit in commits for committed in commit), own=True)
        self._unmarked.extend(
            self._outbox.commit_of(committed.step for committed in commit) for commit in commits
        )
        self._to_mark.set()
        await asyncio.sleep(self._pause)

    async def _mark_published(self) -> None:
        await wait_and_clear(self._to_mark)
        await self._outbox.remove([self._unmarked.popleft() for _ in range(len(self._unmarked))])

    async def _sweep(self) -> None:
        while commits := await self._outbox.overdue():
            wanted = [place for last_numbers in commits.values() for place in last_numbers.items()]
            logs = {log.game_id: log for log in await self._store.logs(game_id for game_id, _ in wanted)}
            steps = [logs[game_id].step_holding(number) for game_id, number in wanted if game_id in logs]
            await self._store.lists.add([*steps, *(log.step_holding(1) for log in logs.values())])
            await self._send((Committed(step, encoded_view(step)) for step in steps), own=False)
            await self._outbox.remove(commits)

    async def _send(self, batch: Iterable[Committed], *, own: bool) -> None:
        shares = defaultdict(list)
        for committed in batch:
            shares[self._bus.partition_of(committed.step.game_id)].append(committed)
        sending = [self._links[partition].publish(_batch(share, own)) for partition, share in shares.items()]
        await (sending[0] if len(sending) == 1 else asyncio.gather(*sending))


def _batch(share: Sequence[Committed], own: bool) -> Batch:
    notifications, streams = [], defaultdict(list)
    for step, view, (address, traceparent) in share:
        event, names = _GAME(view), event_streams.streams_for(step.state)
        if traceparent:
            event += PublishedEvent(traceparent=traceparent).SerializeToString()
        if event_streams.ZEN_TURNS in names:
            event += PublishedEvent(address=address).SerializeToString()
        notifications.append((step.game_id, step.last_number))
        for stream in names:
            streams[stream].append(_EVENT(event))
    entries = [
        (stream, b"".join(waiting[start : start + event_streams.PER_ENTRY]))
        for stream, waiting in streams.items()
        for start in range(0, len(waiting), event_streams.PER_ENTRY)
    ]
    return Batch(entries, notifications, own)
