"""Passes `Play` streams to `game` as the lines of one trunk to each replica."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from itertools import count
from typing import Any

import grpc

from t3hex.client.rpc.transport import Metadata
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import trunk_pb2 as pb
from t3hex_runtime.rpc.methods import path_of
from t3hex_runtime.rpc.statuses import require_small
from t3hex_runtime.rpc.trunk_service import CARRY
from t3hex_runtime.rpc.trunks import Line, Trunk


class TrunkLines:
    def __init__(self, channel: grpc.aio.Channel) -> None:
        self._carry: Any = channel.stream_stream(
            path_of(CARRY), response_deserializer=pb.CarryResponse.FromString
        )
        self._trunks: dict[str, _OpenTrunk] = {}
        self._numbers = count(1)

    async def call(self, requests: AsyncIterator[bytes], metadata: Metadata) -> AsyncGenerator[bytes]:
        replica_id, number = await self._choose_replica(), next(self._numbers)
        trunk = self._trunks[replica_id]
        line = trunk.open(number)
        trunk.send(pb.Frame(line=number, opened=pb.LineOpened(metadata=dict(metadata))))
        writer = asyncio.create_task(_write_all(requests, line))
        try:
            async with aclosing(line.messages()) as responses:
                async for response in responses:
                    yield response
        finally:
            writer.cancel()
            trunk.send(pb.Frame(line=number, cancelled=True))
            del trunk.lines[number]
            if not trunk.lines:
                trunk.close()
                if self._trunks.get(replica_id) is trunk:
                    del self._trunks[replica_id]

    async def _choose_replica(self) -> str:
        """The channel chooses, as it would for any call. The call is kept only if that replica has no trunk."""
        call, kept = self._carry(), False
        try:
            replica_id: str = (await call.read()).replica_id
            if kept := replica_id not in self._trunks or self._trunks[replica_id].broken:
                self._trunks[replica_id] = _OpenTrunk(call)
            return replica_id
        finally:
            if not kept:
                call.cancel()


class _OpenTrunk(Trunk):
    def __init__(self, call: Any) -> None:
        super().__init__()
        self.broken = False
        self._call = call
        self._tasks = asyncio.create_task(self._read()), asyncio.create_task(self._write())

    def close(self) -> None:
        self._call.cancel()
        for task in self._tasks:
            task.cancel()

    async def _read(self) -> None:
        try:
            with suppress(grpc.aio.AioRpcError):
                while (response := await self._call.read()) is not grpc.aio.EOF:
                    for frame in response.frames:
                        self.deliver(frame)
        finally:
            self.broken = True
            for line in self.lines.values():
                line.end(Refusal(Reason.UNAVAILABLE, "The game service has gone away. Call again."))

    async def _write(self) -> None:
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):  # The reader ends the lines.
            while True:
                await self._call.write(await self.next_message())


async def _write_all(requests: AsyncIterator[bytes], line: Line) -> None:
    try:
        async for request in requests:
            await line.write(require_small(request))
        line.finish()
    except Refusal as refusal:
        line.end(refusal)
