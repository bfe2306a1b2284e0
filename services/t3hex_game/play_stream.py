"""The two-way stream: runs each command as its own task, and merges the answers."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Coroutine
from contextlib import aclosing
from typing import Any, Protocol

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex_runtime import tracing
from t3hex_runtime.admission import Admission
from t3hex_runtime.callers import Caller
from t3hex_runtime.logs import subject
from t3hex_runtime.methods import counted
from t3hex_runtime.metrics import CALLS
from t3hex_runtime.statuses import status_code

_COMMANDS_AT_ONCE = 512
_WATCHES_AT_ONCE = 1_000
_UNSENT_ANSWERS = 256


class PlainCalls(Protocol):
    async def make_move(self, request: pb.MakeMoveRequest, caller: Caller) -> pb.MakeMoveResponse: ...
    async def resign(self, request: pb.ResignRequest, caller: Caller) -> pb.ResignResponse: ...
    def watch_game(
        self, request: pb.WatchGameRequest, caller: Caller
    ) -> AsyncGenerator[pb.WatchGameResponse]: ...


class PlayStream:
    def __init__(self, calls: PlainCalls, caller: Caller, admission: Admission) -> None:
        self._admission = admission
        self._calls = calls
        self._caller = caller
        self._answers: asyncio.Queue[pb.PlayResponse | Exception | None] = asyncio.Queue(_UNSENT_ANSWERS)
        self._room = asyncio.Semaphore(_COMMANDS_AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()
        self._watches: dict[int, asyncio.Task[None]] = {}
        self._latest_command: dict[str, asyncio.Task[None]] = {}

    async def responses(self, requests: AsyncIterator[pb.PlayRequest]) -> AsyncGenerator[pb.PlayResponse]:
        reader = asyncio.create_task(self._read(requests))
        try:
            while (answer := await self._answers.get()) is not None:
                if isinstance(answer, Exception):
                    raise answer
                yield answer
        finally:
            for task in (reader, *self._tasks):
                task.cancel()

    async def _read(self, requests: AsyncIterator[pb.PlayRequest]) -> None:
        """When the client has said all, what it asked for still runs to its end."""
        try:
            async for request in requests:
                self._caller.require_unexpired()
                try:
                    if not (request.HasField("stop_watch") and request.tag in self._watches):
                        await self._admission.count(self._caller)
                    await self._begin(request)
                except Refusal as refusal:
                    await self._answers.put(_refused(request.tag, refusal))
            if self._tasks:
                await asyncio.wait(self._tasks)
        except Exception as error:
            await self._answers.put(error)
        else:
            await self._answers.put(None)

    async def _begin(self, request: pb.PlayRequest) -> None:
        match request.WhichOneof("command"):
            case "move":
                await self._begin_command(request.move.game_id, request)
            case "resign":
                await self._begin_command(request.resign.game_id, request)
            case "watch":
                if request.tag in self._watches:
                    raise Refusal(
                        Reason.BAD_REQUEST, f"A watch on this stream already has the tag {request.tag}."
                    )
                if len(self._watches) >= _WATCHES_AT_ONCE:
                    raise Refusal(
                        Reason.TOO_MANY_WATCHES, f"One stream carries {_WATCHES_AT_ONCE:,} watches at most."
                    )
                self._watches[request.tag] = self._spawn(self._watch(request))
            case "stop_watch":
                if watch := self._watches.pop(request.tag, None):
                    watch.cancel()
                    await self._answers.put(pb.PlayResponse(tag=request.tag, watch_ended=pb.WatchEnded()))
            case _:
                raise Refusal(Reason.BAD_REQUEST, "The request holds no command that this server knows.")

    async def _begin_command(self, game_id: str, request: pb.PlayRequest) -> None:
        await self._room.acquire()
        earlier = self._latest_command.get(game_id)
        self._latest_command[game_id] = self._spawn(self._command(game_id, request, earlier))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _command(
        self, game_id: str, request: pb.PlayRequest, earlier: asyncio.Task[None] | None
    ) -> None:
        if earlier is not None:
            await earlier
        answer = await self._answer(request)
        await self._answers.put(answer)
        if self._latest_command[game_id] is asyncio.current_task():
            del self._latest_command[game_id]
        self._room.release()

    async def _answer(self, request: pb.PlayRequest) -> pb.PlayResponse:
        moving, caller = request.HasField("move"), self._caller
        method = "MakeMove" if moving else "Resign"
        subject.set((caller.player_id, request.move if moving else request.resign))
        with tracing.span(method, request.traceparent):
            try:
                if moving:
                    answer = pb.PlayResponse(
                        tag=request.tag, moved=await self._calls.make_move(request.move, caller)
                    )
                else:
                    answer = pb.PlayResponse(
                        tag=request.tag, resigned=await self._calls.resign(request.resign, caller)
                    )
            except Exception as error:
                return _refused(request.tag, counted(method, error))
        CALLS.labels(method, "OK").inc()
        return answer

    async def _watch(self, request: pb.PlayRequest) -> None:
        last = pb.PlayResponse(tag=request.tag, watch_ended=pb.WatchEnded())
        try:
            async with aclosing(self._calls.watch_game(request.watch, self._caller)) as responses:
                async for response in responses:
                    await self._answers.put(pb.PlayResponse(tag=request.tag, update=response.update))
        except Exception as error:
            last = _refused(request.tag, counted("WatchGame", error))
        await self._answers.put(last)
        del self._watches[request.tag]


def _refused(tag: int, refusal: Refusal) -> pb.PlayResponse:
    code = status_code(refusal).value[0]
    return pb.PlayResponse(
        tag=tag,
        refused=pb.Refusal(
            code=code, reason=refusal.reason, message=refusal.message, metadata=refusal.details
        ),
    )
