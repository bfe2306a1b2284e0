"""Keeps a batch stream open to every `game` replica behind an address, and tells a router which are up."""

import asyncio
from contextlib import suppress
from typing import Any

import grpc

from t3hex.client.rpc.transport import open_channel
from t3hex.v1.batch_pb2 import Command, ExchangeRequest, ExchangeResponse
from t3hex.v1.batch_pb2_grpc import BatchServiceStub
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.play.router import Replica, Router
from t3hex_runtime.rpc.peers import addresses_behind
from t3hex_runtime.telemetry.logs import log

_LOOK_UP_SECONDS = 2
_RECONNECT_SECONDS = 0.1
# A replica sends something every second. One that is silent for this many of ours is taken to be gone.
_SILENT_SECONDS = 3
_COMMANDS_PER_BATCH = 256
_BYTES_PER_BATCH = 1024 * 1024  # Several of the largest commands, and far below what `game` accepts.


async def follow_replicas(address: str, router: Router) -> None:
    connections: dict[str, _Connection] = {}
    async with asyncio.TaskGroup() as group:
        while True:
            found = await addresses_behind(address)
            for replica in found:
                if replica not in connections:
                    connections[replica] = connection = _Connection(router, replica)
                    connection.task = group.create_task(connection.run(address))
            # A look-up can fail, so a replica that has left the name is kept for as long as it answers.
            for replica in connections.keys() - set(found):
                if not connections[replica].up:
                    connections.pop(replica).task.cancel()
            await asyncio.sleep(_LOOK_UP_SECONDS if router.ready else _LOOK_UP_SECONDS / 4)


class _Connection:
    task: asyncio.Task[None]

    def __init__(self, router: Router, address: str) -> None:
        self.up = False
        self._router = router
        self._address = address
        self._unsent: list[Command] = []
        self._to_send = asyncio.Event()
        self._silent_seconds = 0

    async def run(self, service_address: str) -> None:
        async with open_channel(service_address, only=self._address) as channel:
            while True:
                call = BatchServiceStub(channel).Exchange(wait_for_ready=True)
                try:
                    with suppress(grpc.aio.AioRpcError):
                        if isinstance(first := await call.read(), ExchangeResponse):
                            await self._serve(call, first)
                finally:
                    call.cancel()
                await asyncio.sleep(_RECONNECT_SECONDS)

    async def _serve(self, call: Any, first: ExchangeResponse) -> None:
        """Runs until the stream breaks or falls silent."""
        replica = Replica(self._address, self._send)
        self.up, self._unsent, self._silent_seconds = True, [], 0
        self._router.add(replica)
        self._router.receive(replica, first)
        jobs = self._read(call, replica), self._write(call), self._wait_for_silence()
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                ended.result()
            log.warning(
                "a batch stream has ended", replica=self._address, silent_seconds=self._silent_seconds
            )
        finally:
            for task in tasks:
                task.cancel()
            self.up = False
            self._router.remove(replica)

    def _send(self, command: Command) -> None:
        self._unsent.append(command)
        if len(self._unsent) == 1:
            self._to_send.set()

    async def _read(self, call: Any, replica: Replica) -> None:
        with suppress(grpc.aio.AioRpcError):
            while isinstance(batch := await call.read(), ExchangeResponse):
                self._silent_seconds = 0
                self._router.receive(replica, batch)

    async def _write(self, call: Any) -> None:
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            while True:
                while not self._unsent:
                    await wait_and_clear(self._to_send)
                if len(self._unsent) < _COMMANDS_PER_BATCH and (seconds := self._router.window.seconds()):
                    await asyncio.sleep(seconds)
                count = _COMMANDS_PER_BATCH
                while (batch := ExchangeRequest(commands=self._unsent[:count])).ByteSize() > _BYTES_PER_BATCH:
                    count //= 4
                del self._unsent[:count]
                await call.write(batch)

    async def _wait_for_silence(self) -> None:
        """Counts its own sleeps, so that a pause of this process is not held against the replica."""
        while self._silent_seconds <= _SILENT_SECONDS:
            await asyncio.sleep(1)
            self._silent_seconds += 1
