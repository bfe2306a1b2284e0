"""Writes response streams, and ends one when its reader stalls or signs out, or the server stops."""

import asyncio
import time
from collections.abc import AsyncGenerator, Container
from contextlib import aclosing
from dataclasses import dataclass
from typing import Protocol

import grpc

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.auth.callers import SIGNED_OUT
from t3hex_runtime.rpc.statuses import Context

_STOPPING = (Reason.UNAVAILABLE, "This server is stopping. Call again.")
STALLED = (Reason.WATCHER_TOO_SLOW, "The stream was not being read. Resume it.")


class Stream(Protocol):
    sign_in_id: str

    def cut(self, why: tuple[Reason, str]) -> None: ...


@dataclass(eq=False, slots=True)
class _Stream:
    cutoff: asyncio.Timeout
    sign_in_id: str
    why_cut: tuple[Reason, str] = STALLED

    def cut(self, why: tuple[Reason, str]) -> None:
        if self.cutoff.when() is None:
            self.cutoff.reschedule(0)
            self.why_cut = why


class OpenStreams:
    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._streams: set[Stream] = set()
        self._writing_since: dict[_Stream, float] = {}
        self._stopping = False

    def __len__(self) -> int:
        return len(self._streams)

    def add(self, stream: Stream) -> None:
        """Counts a stream that writes for itself, and ends it when the server stops."""
        self._streams.add(stream)
        if self._stopping:
            stream.cut(_STOPPING)

    def discard(self, stream: Stream) -> None:
        self._streams.discard(stream)

    async def send(self, context: Context, responses: AsyncGenerator[object], sign_in_id: str = "") -> None:
        stream = _Stream(asyncio.timeout(None), sign_in_id)
        try:
            async with aclosing(responses), stream.cutoff:
                if self._stopping:
                    raise Refusal(*_STOPPING)
                self._streams.add(stream)
                try:
                    async for response in responses:
                        self._writing_since[stream] = time.monotonic()
                        await context.write(response)
                        del self._writing_since[stream]
                finally:
                    self._streams.discard(stream)
                    self._writing_since.pop(stream, None)
        except TimeoutError:
            raise Refusal(*stream.why_cut) from None
        except grpc.aio.InternalError:  # A write can meet a closed stream before gRPC has cancelled the call.
            raise Refusal(Reason.UNAVAILABLE, "The stream has broken. Call again.") from None

    async def run(self) -> None:
        """Checks periodically for stalled readers, which costs less than a timer for each write."""
        while True:
            await asyncio.sleep(self._stall_seconds / 4)
            too_long_ago = time.monotonic() - self._stall_seconds
            for stream, since in self._writing_since.items():
                if since < too_long_ago:
                    stream.cut(STALLED)

    def end_all(self) -> None:
        self._stopping = True
        for stream in list(self._streams):
            stream.cut(_STOPPING)

    def end_those_of(self, sign_in_ids: Container[str]) -> None:
        for stream in list(self._streams):
            if stream.sign_in_id in sign_in_ids:
                stream.cut(SIGNED_OUT)
