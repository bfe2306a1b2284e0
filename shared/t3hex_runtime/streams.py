"""Writing a response stream, and cutting it: when its reader stalls or is signed out, or the server stops."""

import asyncio
from collections.abc import AsyncGenerator, Container
from contextlib import aclosing
from dataclasses import dataclass

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.statuses import Context

_STOPPING = (Reason.UNAVAILABLE, "This server is stopping. Call again.")
_SIGNED_OUT = (Reason.SIGNED_OUT, "That sign-in has ended. Sign in again.")
_STALLED = (Reason.WATCHER_TOO_SLOW, "The stream was not being read. Resume it.")


@dataclass(eq=False)
class _Stream:
    cutoff: asyncio.Timeout
    sign_in_id: str
    why_cut: tuple[Reason, str] | None = None

    def cut_at(self, when: float | None) -> None:
        if not (self.why_cut or self.cutoff.expired()):
            self.cutoff.reschedule(when)

    def cut(self, why: tuple[Reason, str]) -> None:
        self.cut_at(0)
        self.why_cut = why


class OpenStreams:
    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._streams: set[_Stream] = set()
        self._stopping = False

    def __len__(self) -> int:
        return len(self._streams)

    async def send(self, context: Context, responses: AsyncGenerator[object], sign_in_id: str = "") -> None:
        loop, stream = asyncio.get_running_loop(), _Stream(asyncio.timeout(None), sign_in_id)
        try:
            async with aclosing(responses), stream.cutoff:
                if self._stopping:
                    raise Refusal(*_STOPPING)
                self._streams.add(stream)
                try:
                    async for response in responses:
                        stream.cut_at(loop.time() + self._stall_seconds)
                        await context.write(response)
                        stream.cut_at(None)
                finally:
                    self._streams.discard(stream)
        except TimeoutError:
            raise Refusal(*(stream.why_cut or _STALLED)) from None

    def end_all(self) -> None:
        self._stopping = True
        for stream in self._streams:
            stream.cut(_STOPPING)

    def end_those_of(self, sign_in_ids: Container[str]) -> None:
        for stream in self._streams:
            if stream.sign_in_id in sign_in_ids:
                stream.cut(_SIGNED_OUT)
