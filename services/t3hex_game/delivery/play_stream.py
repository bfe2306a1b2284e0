"""The two-way stream: runs each command as its own task, and sends together the answers that are ready."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from typing import NamedTuple, Protocol

from t3hex.refusals import Reason, Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.wire import field
from t3hex_game.delivery.watching import Watch, Watches
from t3hex_runtime.auth.callers import Caller
from t3hex_runtime.limits.admission import Admission
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.rpc.methods import counted
from t3hex_runtime.rpc.statuses import status_code
from t3hex_runtime.telemetry import tracing
from t3hex_runtime.telemetry.logs import subject
from t3hex_runtime.telemetry.metrics import CALLS

_COMMANDS_AT_ONCE = 512
_WATCHES_AT_ONCE = 1_000
_UNSENT_ANSWERS = 256

_ANSWER = field(pb.PlayResponse, "answers")
_MOVED, _RESIGNED, _UPDATE, _REFUSED = (
    field(pb.PlayAnswer, name) for name in ("moved", "resigned", "update", "refused")
)
_WATCH_ENDED = field(pb.PlayAnswer, "watch_ended")(b"")
_SUCCESSES = {method: CALLS.labels(method, "OK") for method in ("MakeMove", "Resign")}


class PlainCalls(Protocol):
    """The unary handlers. They return serialized responses."""

    async def make_move(self, request: pb.MakeMoveRequest, caller: Caller) -> bytes: ...
    async def resign(self, request: pb.ResignRequest, caller: Caller) -> bytes: ...


class _Watching(NamedTuple):
    watch: Watch
    tagged: bytes
    ended: asyncio.Event


class PlayStream:
    def __init__(self, calls: PlainCalls, watches: Watches, caller: Caller, admission: Admission) -> None:
        self._admission = admission
        self._calls = calls
        self._open_watch = watches.open
        self._caller = caller
        self._unsent: list[bytes] = []
        self._to_send = asyncio.Event()
        self._room_to_answer = asyncio.Event()
        self._commands: set[asyncio.Task[None]] = set()
        self._watches: dict[int, asyncio.Task[None]] = {}
        self._changed: dict[int, _Watching] = {}
        self._latest_command: dict[str, asyncio.Task[None]] = {}

    async def responses(self, requests: AsyncIterator[pb.PlayRequest]) -> AsyncGenerator[bytes]:
        reader = asyncio.create_task(self._read(requests))
        reader.add_done_callback(lambda _: self._to_send.set())
        try:
            while self._unsent or not reader.done():
                self._add_updates()
                if self._unsent:
                    answers, self._unsent = self._unsent, []
                    self._room_to_answer.set()
                    self._room_to_answer.clear()
                    yield b"".join(answers)
                else:
                    await wait_and_clear(self._to_send)
                if reader.done() and reader.exception():
                    self._stop()
            reader.result()
        finally:
            reader.cancel()
            self._stop()

    def _stop(self) -> None:
        for task in (*self._commands, *self._watches.values()):
            task.cancel()
        self._changed.clear()

    def _add_updates(self) -> None:
        """They are made only when they can be sent, so a stream that is not read holds none."""
        while self._changed and len(self._unsent) < _UNSENT_ANSWERS:
            tag = next(iter(self._changed))
            watch, tagged, ended = watching = self._changed.pop(tag)
            if watch.behind:
                self._unsent.append(_ANSWER(tagged + _UPDATE(watch.next_update())))
            if watch.behind:
                self._changed[tag] = watching
            elif watch.ended:
                ended.set()

    async def _read(self, requests: AsyncIterator[pb.PlayRequest]) -> None:
        """When the client has said all, what it asked for still runs to its end."""
        async for request in requests:
            self._caller.require_unexpired()
            kind = request.WhichOneof("command")
            try:
                if not (kind == "stop_watch" and request.tag in self._watches):
                    await self._admission.count(self._caller)
                await self._begin(kind, request)
            except Refusal as refusal:
                await self._send(_tagged(request), _refused(refusal))
        if tasks := {*self._commands, *self._watches.values()}:
            await asyncio.wait(tasks)

    async def _begin(self, kind: str | None, request: pb.PlayRequest) -> None:
        match kind:
            case "move" | "resign":
                if len(self._commands) >= _COMMANDS_AT_ONCE:
                    await asyncio.wait(self._commands, return_when=asyncio.FIRST_COMPLETED)
                command = request.move if kind == "move" else request.resign
                game_id = command.game_id
                work = self._command(request, command, self._latest_command.get(game_id))
                self._latest_command[game_id] = task = asyncio.create_task(work)
                self._commands.add(task)
            case "watch":
                if request.tag in self._watches:
                    raise Refusal(
                        Reason.BAD_REQUEST, f"A watch on this stream already has the tag {request.tag}."
                    )
                if len(self._watches) >= _WATCHES_AT_ONCE:
                    raise Refusal(
                        Reason.TOO_MANY_WATCHES, f"One stream carries {_WATCHES_AT_ONCE:,} watches at most."
                    )
                self._watches[request.tag] = asyncio.create_task(self._watch(request))
            case "stop_watch":
                if watch := self._watches.pop(request.tag, None):
                    watch.cancel()
                    self._changed.pop(request.tag, None)
                    await self._send(_tagged(request), _WATCH_ENDED)
            case _:
                raise Refusal(Reason.BAD_REQUEST, "The request holds no command that this server knows.")

    async def _command(
        self,
        request: pb.PlayRequest,
        command: pb.MakeMoveRequest | pb.ResignRequest,
        earlier: asyncio.Task[None] | None,
    ) -> None:
        if earlier is not None:
            await earlier
        await self._send(_tagged(request), await self._answer(command, request.traceparent))
        task = asyncio.current_task()
        self._commands.discard(task)
        if self._latest_command[command.game_id] is task:
            del self._latest_command[command.game_id]

    async def _answer(self, command: pb.MakeMoveRequest | pb.ResignRequest, traceparent: str) -> bytes:
        method = "MakeMove" if isinstance(command, pb.MakeMoveRequest) else "Resign"
        subject.set((self._caller.player_id, command))
        with tracing.span(method, traceparent):
            try:
                if isinstance(command, pb.MakeMoveRequest):
                    answer = _MOVED(await self._calls.make_move(command, self._caller))
                else:
                    answer = _RESIGNED(await self._calls.resign(command, self._caller))
            except Exception as error:
                return _refused(counted(method, error))
        _SUCCESSES[method].inc()
        return answer

    async def _watch(self, request: pb.PlayRequest) -> None:
        tag, task, last = request.tag, asyncio.current_task(), _WATCH_ENDED

        def on_change() -> None:
            if self._watches.get(tag) is task:  # Or it has been stopped, and is on its way out.
                self._changed[tag] = watching
                self._to_send.set()

        try:
            async with self._open_watch(request.watch, on_change) as watch:
                watching = _Watching(watch, _tagged(request), asyncio.Event())
                on_change()
                await wait_and_clear(watching.ended)
        except Exception as error:
            last = _refused(counted("WatchGame", error))
        await self._send(_tagged(request), last)
        del self._watches[tag]

    async def _send(self, tagged: bytes, answer: bytes) -> None:
        while len(self._unsent) >= _UNSENT_ANSWERS:
            await self._room_to_answer.wait()
        self._unsent.append(_ANSWER(tagged + answer))
        self._to_send.set()


def _tagged(request: pb.PlayRequest) -> bytes:
    return pb.PlayAnswer(tag=request.tag).SerializeToString()


def _refused(refusal: Refusal) -> bytes:
    code = status_code(refusal).value[0]
    message = pb.Refusal(code=code, reason=refusal.reason, message=refusal.message, metadata=refusal.details)
    return _REFUSED(message.SerializeToString())
