"""TrunkService: serves each line of a trunk as a call of its own, by the RPC handler that serves gRPC."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from typing import NoReturn, cast

from t3hex.client.rpc.transport import STATUS_DETAILS, Metadata
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import trunk_pb2 as pb
from t3hex_runtime.rpc.methods import RpcHandler, decoder, observed, service_of
from t3hex_runtime.rpc.statuses import Context
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.rpc.trunks import Line, Trunk

[CARRY] = service_of(pb).methods

_GREETING = pb.CarryResponse(replica_id=secrets.token_hex(8)).SerializeToString()


def carrying(handler: RpcHandler, streams: OpenStreams) -> RpcHandler:
    async def carry(requests: AsyncIterator[bytes], context: Context) -> None:
        await streams.send(context, _Calls(handler, context.peer()).responses(requests))

    return observed(CARRY, carry)


class _Calls:
    """The calls on one trunk."""

    def __init__(self, handler: RpcHandler, peer: str) -> None:
        self._handler = handler
        self._peer = peer
        self._trunk = Trunk()
        self._tasks: dict[int, asyncio.Task[None]] = {}

    async def responses(self, requests: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
        reader = asyncio.create_task(self._read(requests))
        reader.add_done_callback(lambda _: self._trunk.send(pb.Frame()))  # Wakes the loop below.
        try:
            yield _GREETING
            while not reader.done():
                yield await self._trunk.next_message()
            reader.result()
        finally:
            for task in (reader, *self._tasks.values()):
                task.cancel()

    async def _read(self, requests: AsyncIterator[bytes]) -> None:
        decode = decoder(CARRY, any_size=True)
        async for request in requests:
            for frame in cast(pb.CarryRequest, decode(request)).frames:
                if frame.HasField("opened"):
                    self._open(frame.line, tuple(frame.opened.metadata.items()))
                elif frame.cancelled and (task := self._tasks.get(frame.line)):
                    task.cancel()
                else:
                    self._trunk.deliver(frame)

    def _open(self, number: int, metadata: Metadata) -> None:
        def forget(_: object) -> None:
            del self._tasks[number], self._trunk.lines[number]

        if number in self._tasks:
            raise Refusal(Reason.BAD_REQUEST, f"Line {number} is already open.")
        call = _Call(self._trunk.open(number), self._peer, metadata)
        self._tasks[number] = asyncio.create_task(call.serve(self._handler))
        self._tasks[number].add_done_callback(forget)


class _Aborted(Exception):
    pass


class _Call:
    """One call on a trunk. The methods from `peer` on imitate the gRPC context that an RPC handler expects."""

    def __init__(self, line: Line, peer: str, metadata: Metadata) -> None:
        self.write = line.write
        self._line = line
        self._peer = peer
        self._metadata = metadata

    async def serve(self, handler: RpcHandler) -> None:
        with suppress(_Aborted):
            await handler(self._line.messages(), cast(Context, self))
            self._line.finish()

    def peer(self) -> str:
        return self._peer

    def invocation_metadata(self) -> Metadata:
        return self._metadata

    def done(self) -> bool:
        return False

    async def abort(self, _code: object, _message: str, trailers: tuple[tuple[str, bytes], ...]) -> NoReturn:
        self._line.finish(dict(trailers)[STATUS_DETAILS])
        raise _Aborted
