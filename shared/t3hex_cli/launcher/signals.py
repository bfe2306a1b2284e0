"""Ctrl-C, SIGTERM and a closed terminal, as one orderly stop."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


async def unless_stopped(work: Coroutine[Any, Any, None]) -> bool:
    """Runs the work, and returns False if a signal cancelled it. Later signals are ignored during its clean-up."""
    task = asyncio.create_task(work)
    for number in _SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()
    return not task.cancelled()
