"""Sends each command to its game's home replica, which a consistent hash of the game's id picks.

The home is only for speed. Any replica can take any command, and every command is safe to send twice. So when a
replica goes, whatever it had not answered is sent to the next.
"""

import asyncio
import hashlib
import zlib
from bisect import bisect
from collections.abc import Callable, Iterable
from itertools import count
from typing import Protocol

from t3hex.v1.batch_pb2 import Answer, Command, ExchangeResponse
from t3hex_runtime.errors import Outage
from t3hex_runtime.loops import Settable
from t3hex_runtime.play.answers import Update, refusal_in, refusal_message
from t3hex_runtime.play.heartbeats import GameClock
from t3hex_runtime.play.window import BatchWindow
from t3hex_runtime.telemetry.metrics import Measure

OnAnswer = Callable[[Answer], None]
_Call = tuple[str, Command, OnAnswer]

_POINTS_PER_REPLICA = 128
_HEARTBEAT_ID = 0
_READY_REPLICAS = Measure("game_replicas", "Ready `game` replicas that this replica has a batch stream to.")


class Watcher(Protocol):
    def on_update(self, update: Update) -> None: ...

    def on_missed_updates(self) -> None:
        """The game has a new home, which sends no update until the watch is resumed there."""


class Replica:
    """The sending end of one batch stream. `send` queues a command for the next batch."""

    def __init__(self, address: str, send: Callable[[Command], None]) -> None:
        self.address = address
        self.send = send
        self.ready = False
        self.overloaded = False
        self.unanswered: dict[int, _Call] = {}
        self.open_streams: dict[int, _Call] = {}
        self.on_refused_heartbeat: OnAnswer = lambda _: None


class Router:
    def __init__(self) -> None:
        self.window = BatchWindow()
        self.clock = GameClock()
        self.outage_end = 0
        self.outage_ended = asyncio.Event()
        self._replicas: list[Replica] = []
        self._points: list[int] = []
        self._owners: list[Replica] = []
        # A game whose home changes stays with the old one until that has answered, so its commands keep their order.
        self._leaving: dict[str, Replica] = {}
        self._ids = count(1)
        self._watchers: dict[str, dict[Watcher, None]] = {}

    @property
    def ready(self) -> bool:
        return any(replica.ready for replica in self._replicas)

    async def measure(self) -> dict[Measure, float]:
        return {_READY_REPLICAS: sum(replica.ready for replica in self._replicas)}

    async def require_ready(self) -> None:
        """Waits a moment first, since a replica that has just started may not have been reached yet."""
        for _ in range(20):
            if self.ready:
                return
            await asyncio.sleep(0.05)
        raise _no_replica()

    def overloaded(self) -> bool:
        """Whether any replica is too busy for new games. A new game's home could be any of them."""
        return any(replica.overloaded for replica in self._replicas)

    def send(self, game_id: str, command: Command, on_answer: OnAnswer) -> None:
        replica = self._home(game_id)
        self.window.count(game_id)
        command.id = number = next(self._ids)
        replica.unanswered[number] = game_id, command, on_answer
        replica.send(command)

    async def call(self, game_id: str, command: Command) -> Answer:
        self.send(game_id, command, (answered := Settable[Answer]()).set)
        if (answer := await answered).HasField("refused"):
            raise refusal_in(answer.refused)
        return answer

    def send_heartbeat(self, command: Command, on_refusal: OnAnswer) -> None:
        """Sends it to every replica, behind all the commands so far."""
        command.id = _HEARTBEAT_ID
        for replica in self._replicas:
            replica.on_refused_heartbeat = on_refusal
            replica.send(command)

    def open_stream(self, command: Command, on_answer: OnAnswer) -> int:
        """Has a replica admit a client's stream. It counts the stream until that is closed."""
        replica = self._home(command.authorization)
        command.id = number = next(self._ids)
        replica.open_streams[number] = command.authorization, command, on_answer
        replica.send(command)
        return number

    def close_stream(self, number: int) -> None:
        for replica in self._replicas:
            if replica.open_streams.pop(number, None):
                replica.send(Command(close=number))

    def add_watcher(self, game_id: str, watcher: Watcher) -> None:
        self._watchers.setdefault(game_id, {})[watcher] = None

    def remove_watcher(self, game_id: str, watcher: Watcher) -> None:
        """The replica is told only when it next sends an update that nobody wants."""
        del (watchers := self._watchers[game_id])[watcher]
        if not watchers:
            del self._watchers[game_id]

    def receive(self, replica: Replica, batch: ExchangeResponse) -> None:
        replica.overloaded = batch.overloaded
        if batch.ready:
            self.clock.set(batch.time_ms)
            if batch.outage_end_ms > self.outage_end:
                self.outage_end = batch.outage_end_ms
                self.outage_ended.set()
        for answer in batch.answers:
            if call := replica.unanswered.pop(answer.id, None) or replica.open_streams.get(answer.id):
                call[2](answer)
            elif answer.id == _HEARTBEAT_ID:
                replica.on_refused_heartbeat(answer)
        for update in batch.updates:
            game_id = update.game_id
            if (watchers := self._watchers.get(game_id)) and self._home(game_id) is replica:
                shared = Update(update)
                for watcher in tuple(watchers):
                    watcher.on_update(shared)
            elif not update.over:
                replica.send(Command(unsubscribe=game_id))
        if replica.ready != batch.ready:
            replica.ready = batch.ready
            self._rearrange(self._replicas)
        if self._leaving:
            busy = {game_id for game_id, _, _ in replica.unanswered.values()}
            self._let_go([game_id for game_id, old in self._leaving.items() if old is replica], but=busy)

    def add(self, replica: Replica) -> None:
        self._rearrange([*self._replicas, replica])

    def remove(self, replica: Replica) -> None:
        before = {game_id: self._home(game_id) for game_id in self._watchers}
        self._leaving = {game_id: old for game_id, old in self._leaving.items() if old is not replica}
        self._place([each for each in self._replicas if each is not replica])
        if not self._replicas:
            refused = Answer(refused=refusal_message(_no_replica()))
            for _, _, on_answer in (*replica.open_streams.values(), *replica.unanswered.values()):
                on_answer(refused)
            return
        for number, call in replica.open_streams.items():
            (home := self._home(call[0])).open_streams[number] = call
            home.send(call[1])
        for number, call in replica.unanswered.items():
            (home := self._home(call[0])).unanswered[number] = call
            home.send(call[1])
        self._move_watchers([game_id for game_id, old in before.items() if self._home(game_id) is not old])

    def _home(self, key: str) -> Replica:
        if len(self._replicas) == 1:
            return self._replicas[0]
        if not self._replicas:
            raise _no_replica()
        return self._leaving.get(key) or self._owners[bisect(self._points, zlib.crc32(key.encode())) - 1]

    def _rearrange(self, replicas: list[Replica]) -> None:
        before = {game_id: self._home(game_id) for game_id in self._watchers} if self._replicas else {}
        busy = {game_id: old for old in self._replicas for game_id, _, _ in old.unanswered.values()}
        self._place(replicas)
        self._leaving |= {game_id: old for game_id, old in busy.items() if self._home(game_id) is not old}
        self._move_watchers([game_id for game_id, old in before.items() if self._home(game_id) is not old])

    def _place(self, replicas: list[Replica]) -> None:
        homes = [replica for replica in replicas if replica.ready] or replicas
        ring = {point: replica for replica in homes for point in _points_of(replica.address)}
        self._replicas, self._points = replicas, sorted(ring)
        self._owners = [ring[point] for point in self._points]

    def _let_go(self, game_ids: list[str], but: set[str]) -> None:
        for game_id in set(game_ids) - but:
            del self._leaving[game_id]
            self._move_watchers([game_id])

    def _move_watchers(self, game_ids: Iterable[str]) -> None:
        for game_id in game_ids:
            for watcher in tuple(self._watchers.get(game_id, ())):
                watcher.on_missed_updates()


def _points_of(address: str) -> memoryview:
    return memoryview(hashlib.shake_128(address.encode()).digest(4 * _POINTS_PER_REPLICA)).cast("I")


def _no_replica() -> Outage:
    return Outage("its game service", "no replica is serving")
