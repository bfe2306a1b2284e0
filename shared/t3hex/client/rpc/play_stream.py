"""One two-way stream that carries the commands and watches of many games."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from itertools import count

import grpc

from t3hex.client.rpc.transport import MAX_REQUEST_BYTES, Metadata, refusal_from
from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.game_pb2_grpc import GameServiceStub

ANSWER_SECONDS = 8

_Answer = pb.PlayAnswer | Refusal


class PlayStream:
    """Opens the stream when it is needed, and again after it breaks. Retrying is left to the caller."""

    def __init__(self, games: GameServiceStub, authorise: Callable[[], Awaitable[Metadata]]) -> None:
        self._games = games
        self._authorise = authorise
        self._call: _Call | None = None

    async def command(self, request: pb.PlayRequest) -> pb.PlayAnswer:
        if request.ByteSize() > MAX_REQUEST_BYTES - 64:  # The server would end the whole stream for it.
            raise Refusal(Reason.MESSAGE_TOO_LARGE, "The command is far too long.")
        return await (await self._open()).command(request)

    async def watch(self, game_id: str, from_event_number: int) -> AsyncGenerator[pb.GameUpdate]:
        call = await self._open()
        inbox: asyncio.Queue[_Answer] = asyncio.Queue()
        watch = pb.WatchGameRequest(game_id=game_id, from_event_number=from_event_number)
        tag = call.send(pb.PlayRequest(watch=watch), inbox.put_nowait)
        try:
            while not (answer := _accepted(await inbox.get())).HasField("watch_ended"):
                yield answer.update
        except (GeneratorExit, asyncio.CancelledError):
            call.stop_watch(tag)
            raise
        finally:
            call.forget(tag)

    def close(self) -> None:
        """Ends the stream. Pending commands and watches fail with UNAVAILABLE."""
        if self._call is not None:
            self._call.close()

    async def _open(self) -> "_Call":
        if self._call is None or self._call.broken:
            metadata = await self._authorise()
            if self._call is None or self._call.broken:
                self._call = _Call(self._games, metadata)
        return self._call


class _Call:
    """One `Play` RPC, from when it opens until it breaks."""

    def __init__(self, games: GameServiceStub, metadata: Metadata) -> None:
        self.broken = False
        self._tags = count(1)
        self._outbox: asyncio.Queue[pb.PlayRequest | None] = asyncio.Queue()
        self._inboxes: dict[int, Callable[[_Answer], object]] = {}
        self._rpc = games.Play(self._requests(), metadata=metadata)
        self._reader = asyncio.create_task(self._read())

    def send(self, request: pb.PlayRequest, inbox: Callable[[_Answer], object]) -> int:
        request.tag = tag = next(self._tags)
        self._inboxes[tag] = inbox
        self._outbox.put_nowait(request)
        return tag

    def forget(self, tag: int) -> None:
        del self._inboxes[tag]

    async def command(self, request: pb.PlayRequest) -> pb.PlayAnswer:
        answer: asyncio.Future[_Answer] = asyncio.Future()

        def take(arrived: _Answer) -> None:
            if not answer.done():
                answer.set_result(arrived)

        tag, timer = self.send(request, take), answer.get_loop().call_later(ANSWER_SECONDS, self._give_up)
        try:
            return _accepted(await answer)
        finally:
            timer.cancel()
            self.forget(tag)

    def _give_up(self) -> None:
        self.close(Refusal(Reason.UNAVAILABLE, "The server did not answer in time."))

    def stop_watch(self, tag: int) -> None:
        self._outbox.put_nowait(pb.PlayRequest(tag=tag, stop_watch=pb.StopWatch()))

    def close(self, why: Refusal | None = None) -> None:
        if self.broken:
            return
        self.broken = True
        self._rpc.cancel()
        self._outbox.put_nowait(None)
        for inbox in self._inboxes.values():
            inbox(why or Refusal(Reason.UNAVAILABLE, "The connection to the server was closed."))

    async def _requests(self) -> AsyncIterator[pb.PlayRequest]:
        while (request := await self._outbox.get()) is not None:
            yield request

    async def _read(self) -> None:
        try:
            async for response in self._rpc:
                for answer in response.answers:
                    if inbox := self._inboxes.get(answer.tag):
                        inbox(answer)
        except grpc.aio.AioRpcError as error:
            self.close(refusal_from(error))
        finally:
            self.close()


def _accepted(answer: _Answer) -> pb.PlayAnswer:
    if isinstance(answer, Refusal):
        raise Refusal(answer.reason, answer.message, answer.details)
    if answer.HasField("refused"):
        raise Refusal(answer.refused.reason, answer.refused.message, answer.refused.metadata)
    return answer
