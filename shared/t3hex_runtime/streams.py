"""Writing a response stream: a reader that stalls is dropped, and a stopping server sends readers away."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from t3hex.refusals import Reason, Refusal
from t3hex_runtime.statuses import Context


class OpenStreams:
    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._cutoffs: set[asyncio.Timeout] = set()
        self._stopping = False

    async def send(self, context: Context, responses: AsyncGenerator[object]) -> None:
        loop = asyncio.get_running_loop()
        try:
            async with aclosing(responses), asyncio.timeout(0 if self._stopping else None) as cutoff:
                self._cutoffs.add(cutoff)
                try:
                    async for response in responses:
                        self._move(cutoff, loop.time() + self._stall_seconds)
                        await context.write(response)
                        self._move(cutoff, None)
                finally:
                    self._cutoffs.discard(cutoff)
        except TimeoutError:
            if self._stopping:
                raise Refusal(Reason.UNAVAILABLE, "This server is stopping. Call again.") from None
            raise Refusal(Reason.WATCHER_TOO_SLOW, "The stream was not being read. Resume it.") from None

    def end_all(self) -> None:
        for cutoff in self._cutoffs:
            self._move(cutoff, 0)
        self._stopping = True

    def _move(self, cutoff: asyncio.Timeout, when: float | None) -> None:
        if not (self._stopping or cutoff.expired()):
            cutoff.reschedule(when)
