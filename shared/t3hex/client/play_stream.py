"""One two-way stream that carries the commands and watches of many games."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from itertools import count

import grpc

from t3hex.client.transport import MAX_REQUEST_BYTES, Metadata, refusal_from
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.game_pb2_grpc import GameServiceStub

ANSWER_SECONDS = 8


class PlayStream:
    """Opens the stream when it is needed, and again after it breaks. Retrying is left to the caller."""

    def __init__(self, games: GameServiceStub, authorise: Callable[[], Awaitable[Metadata]]) -> None:
        self._games = games
        self._authorise = authorise
        self._call: _Call | None = None

    async def command(self, request: pb.PlayRequest) -> pb.PlayResponse:
        if request.ByteSize() > MAX_REQUEST_BYTES - 64:  # The server would end the whole stream for it.
            raise Refusal(Reason.MESSAGE_TOO_LARGE, "The command is far too long.")
        call = await self._open()
        try:
            async with asyncio.timeout(ANSWER_SECONDS), aclosing(call.exchange(request)) as answers:
                return await anext(answers)
        except TimeoutError:
            call.close()
            raise Refusal(Reason.UNAVAILABLE, "The server did not answer in time.") from None

    async def watch(self, game_id: str, from_event_number: int) -> AsyncGenerator[pb.GameUpdate]:
        call = await self._open()
        request = pb.PlayRequest(
            watch=pb.WatchGameRequest(game_id=game_id, from_event_number=from_event_number)
        )
        try:
            async with aclosing(call.exchange(request)) as answers:
                async for answer in answers:
                    if answer.HasField("watch_ended"):
                        return
                    yield answer.update
        except (GeneratorExit, asyncio.CancelledError):
            call.stop_watch(request.tag)
            raise

    def close(self) -> None:
        """Ends the stream. Whatever was waiting on it is told UNAVAILABLE."""
        if self._call is not None:
            self._call.close()

    async def _open(self) -> "_Call":
        if self._call is None or self._call.broken:
            metadata = await self._authorise()
            if self._call is None or self._call.broken:
                self._call = _Call(self._games, metadata)
        return self._call


class _Call:
    """One life of the stream."""

    def __init__(self, games: GameServiceStub, metadata: Metadata) -> None:
        self.broken = False
        self._tags = count(1)
        self._outbox: asyncio.Queue[pb.PlayRequest | None] = asyncio.Queue()
        self._inboxes: dict[int, asyncio.Queue[pb.PlayResponse | Refusal]] = {}
        self._rpc = games.Play(self._requests(), metadata=metadata)
        self._reader = asyncio.create_task(self._read())

    async def exchange(self, request: pb.PlayRequest) -> AsyncGenerator[pb.PlayResponse]:
        request.tag = tag = next(self._tags)
        inbox = self._inboxes[tag] = asyncio.Queue()
        self._outbox.put_nowait(request)
        try:
            while True:
                answer = await inbox.get()
                if isinstance(answer, Refusal):
                    raise Refusal(answer.reason, answer.message, answer.details)
                if answer.HasField("refused"):
                    raise Refusal(answer.refused.reason, answer.refused.message, answer.refused.metadata)
                yield answer
        finally:
            del self._inboxes[tag]

    def stop_watch(self, tag: int) -> None:
        self._outbox.put_nowait(pb.PlayRequest(tag=tag, stop_watch=pb.StopWatch()))

    def close(self, why: Refusal | None = None) -> None:
        if self.broken:
            return
        self.broken = True
        self._rpc.cancel()
        self._outbox.put_nowait(None)
        for inbox in self._inboxes.values():
            inbox.put_nowait(why or Refusal(Reason.UNAVAILABLE, "The connection to the server was closed."))

    async def _requests(self) -> AsyncIterator[pb.PlayRequest]:
        while (request := await self._outbox.get()) is not None:
            yield request

    async def _read(self) -> None:
        try:
            async for response in self._rpc:
                if inbox := self._inboxes.get(response.tag):
                    inbox.put_nowait(response)
        except grpc.aio.AioRpcError as error:
            self.close(refusal_from(error))
        finally:
            self.close()
