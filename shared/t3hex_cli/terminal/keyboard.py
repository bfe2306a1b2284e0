"""Standard input, a line at a time, without blocking the event loop."""

import asyncio
import os
import sys
import termios
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

_LONGEST_LINE = 4096

# A read cannot be cancelled, so one that a game leaves behind would swallow the first move of the next.
_unclaimed: list[asyncio.Future[bytes]] = []


async def typed_lines() -> AsyncIterator[str]:
    """Yields the lines of standard input. A thread reads them, because a regular file cannot be polled."""
    loop = asyncio.get_running_loop()
    unfinished = b""
    if _unclaimed and _unclaimed[0].done() and sys.stdin.isatty():  # It was typed between games.
        _unclaimed.clear()
        discard_half_typed()
    while True:
        if not _unclaimed:
            _unclaimed.append(chunk := loop.create_future())
            threading.Thread(target=_read, args=(loop, chunk), daemon=True).start()
        data = await asyncio.shield(_unclaimed[0])
        _unclaimed.clear()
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
