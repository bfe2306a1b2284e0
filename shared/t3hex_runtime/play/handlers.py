"""`MakeMove`, `Resign`, `WatchGame` and `Play` over gRPC, as adapters onto a router.

The gateway and `game` both serve them. The replica that takes each command checks its token and counts it.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import Any, cast

from t3hex.refusals import Refusal
from t3hex.v1 import game_pb2 as pb
from t3hex.v1.batch_pb2 import Command
from t3hex.wire import field
from t3hex_runtime.loops import wait_and_clear
from t3hex_runtime.play.answers import (
    PROTOBUF,
    Encoding,
    Protobuf,
    Tag,
    Update,
    encoded_result,
    encoded_update,
    refusal_in,
)
from t3hex_runtime.play.router import Router
from t3hex_runtime.play.session import OpenFeed, Session
from t3hex_runtime.rpc.methods import RpcHandler, decoder, forwarded_for, header, service_of
from t3hex_runtime.rpc.statuses import Context
from t3hex_runtime.rpc.streams import OpenStreams
from t3hex_runtime.telemetry import tracing

_METHODS = service_of(pb).methods_by_name
_DECODE: dict[str, Any] = {name: decoder(_METHODS[name]) for name in ("MakeMove", "Resign", "WatchGame")}
decode_play_request = cast(Callable[[bytes], pb.PlayRequest], decoder(_METHODS["Play"]))
_UPDATE = field(pb.WatchGameResponse, "update")
_UNSENT_ANSWERS = 1_024
_ANSWERS_PER_RESPONSE = 256


def play_handlers(
    router: Router, streams: OpenStreams, open_feed: OpenFeed | None = None
) -> dict[str, RpcHandler]:
    async def call(game_id: str, command: Command, context: Context) -> bytes:
        command.authorization, command.forwarded_for = (
            header(context, "authorization"),
            forwarded_for(context),
        )
        if tracing.is_on():
            command.traceparent = tracing.traceparent() or header(context, "traceparent")
        return encoded_result(await router.call(game_id, command))

    async def make_move(request: bytes, context: Context) -> bytes:
        move = _DECODE["MakeMove"](request)
        return await call(move.game_id, Command(move=move), context)

    async def resign(request: bytes, context: Context) -> bytes:
        resignation = _DECODE["Resign"](request)
        return await call(resignation.game_id, Command(resign=resignation), context)

    async def watch_game(request: bytes, context: Context) -> None:
        session = _WatchStream(router, forwarded_for(context))
        session.receive(pb.PlayRequest(watch=_DECODE["WatchGame"](request)), _WatchResponses())
        await streams.send(context, session.responses(header(context, "authorization"), None))

    async def play(requests: AsyncIterator[bytes], context: Context) -> None:
        session = _PlayStream(router, forwarded_for(context), open_feed)
        await streams.send(context, session.responses(header(context, "authorization"), requests))

    return {"MakeMove": make_move, "Resign": resign, "WatchGame": watch_game, "Play": play}


class _PlayStream(Session):
    answers_per_response = _ANSWERS_PER_RESPONSE

    def __init__(self, router: Router, forwarded_for: str, open_feed: OpenFeed | None = None) -> None:
        super().__init__(router, forwarded_for, open_feed)
        self._unsent: list[bytes] = []
        self._to_write = asyncio.Event()
        self._to_read = asyncio.Event()
        self._all_read = False
        self._why_closed: Refusal | None = None

    def send(self, encoding: Encoding, answer: bytes) -> None:
        self._unsent.append(answer)
        self.congested = len(self._unsent) >= _UNSENT_ANSWERS
        self._to_write.set()

    def on_progress(self) -> None:
        self._to_read.set()
        if self._all_read:
            self._to_write.set()

    def on_close(self, why: Refusal | None) -> None:
        self._why_closed = why
        self._to_write.set()

    async def responses(
        self, authorization: str, requests: AsyncIterator[bytes] | None
    ) -> AsyncGenerator[bytes]:
        """When the client has said all, what it asked for still runs to its end."""
        self._all_read = requests is None
        reader = None if requests is None else asyncio.create_task(self._read(requests))
        try:
            self.sign_in(authorization)
            while self._unsent or not (self.closed or (self._all_read and self.finished)):
                if answers := self._unsent[: self.answers_per_response]:
                    del self._unsent[: len(answers)]
                    yield b"".join(answers)
                    if self.congested and len(self._unsent) < _UNSENT_ANSWERS // 2:
                        self.congested = False
                        self.go_on()
                else:
                    await wait_and_clear(self._to_write)
            if self._why_closed is not None:
                raise self._why_closed
        finally:
            self.close()
            if reader is not None:
                reader.cancel()

    async def _read(self, requests: AsyncIterator[bytes]) -> None:
        try:
            async for request in requests:
                self.receive(decode_play_request(request), PROTOBUF)
                while self.busy:
                    await wait_and_clear(self._to_read)
        except Refusal as refusal:
            self.close(refusal)
        finally:
            self._all_read = True
            self._to_write.set()


class _WatchResponses(Protobuf):
    def update(self, tag: int, update: Update) -> bytes:
        return _UPDATE(encoded_update(update))


class _WatchStream(_PlayStream):
    """`WatchGame` is a stream with one watch, whose end is the stream's."""

    method = "WatchGame"
    answers_per_response = 1

    def answer(self, tag: Tag, answer: pb.PlayAnswer) -> None:
        self.close(refusal_in(answer.refused) if answer.HasField("refused") else None)
