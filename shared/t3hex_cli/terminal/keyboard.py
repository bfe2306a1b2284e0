"""Standard input, a line at a time, without blocking the event loop."""

import asyncio
import os
import sys
import termios
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

_LONGEST_LINE = 4096


async def typed_lines() -> AsyncIterator[str]:
    """Yields the lines of standard input. A thread reads them, because a regular file cannot be polled."""
    loop = asyncio.get_running_loop()
    unfinished = b""
    while True:
        chunk: asyncio.Future[bytes] = loop.create_future()
        threading.Thread(target=_read, args=(loop, chunk), daemon=True).start()
        data = await chunk
        *lines, unfinished = (unfinished[:_LONGEST_LINE] + (data or b"\n")).split(b"\n")
        for line in lines:
            yield line.decode("utf-8-sig", errors="replace").strip()[:_LONGEST_LINE]
        if not data:
            return


def _read(loop: asyncio.AbstractEventLoop, chunk: asyncio.Future[bytes]) -> None:
    data = b""
    with suppress(OSError):
        data = os.read(0, _LONGEST_LINE)
    with suppress(RuntimeError):  # The game has ended, and the loop with it.
        loop.call_soon_threadsafe(lambda: None if chunk.done() else chunk.set_result(data))


def discard_half_typed() -> None:
    """Discards pending input, so that a half-typed line that a redraw has wiped is not sent with the next."""
    if sys.stdin.isatty():
        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def in_foreground() -> bool:
    """Whether this is the terminal's foreground job. A background job is stopped if it reads the terminal."""
    with suppress(OSError):
        return os.tcgetpgrp(0) == os.getpgrp()
    return False
