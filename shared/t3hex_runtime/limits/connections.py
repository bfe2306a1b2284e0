"""Limits on open connections, which share the process's open files between its ports and their clients."""

import asyncio
import os
import resource
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from t3hex.refusals import Reason, try_later
from t3hex_runtime.limits.admission import counted_address
from t3hex_runtime.loops import forever
from t3hex_runtime.settings import ServiceSettings

_OWN_FILES = 256  # For Redis, the other services, probes and the interpreter.
_MOST_FILES = (1 << 20, 10_240)  # Where the hard limit is infinite, as on macOS, one of these is allowed.
_USUAL_FOR_ADDRESS = 4_000
_SWEEP_SECONDS = 0.5
_SWEEP_SHARE_OF_CPU = 0.01
_LONGEST_REST_SECONDS = 5
_FILES_AT_ONCE = 100
_FILES = Path("/proc/self/fd" if sys.platform == "linux" else "/dev/fd")


def raise_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _MOST_FILES if hard == resource.RLIM_INFINITY else (hard,):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return


class Quota:
    """Counts what is open, in all and by address."""

    def __init__(self, name: str, most: int, most_for_address: int) -> None:
        self.most = most
        self.most_for_address = most_for_address
        self._name = name
        self.total = 0
        self._open: Counter[str] = Counter()

    def acquire(self, address: str) -> None:
        """The empty address, which stands for a proxy, counts only towards the whole."""
        if address and self._open[address] >= self.most_for_address:
            message = f"This address has {self.most_for_address:,} {self._name} open. Close some."
            raise try_later(Reason.TOO_MANY_CONNECTIONS, message, 1)
        if self.total >= self.most:
            raise try_later(Reason.OVERLOADED, f"The server has too many {self._name} open. Try again.", 1)
        self.total += 1
        self._open[address] += 1

    def release(self, address: str) -> None:
        self.total -= 1
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]


def connection_quota(settings: ServiceSettings, wanted: int) -> Quota:
    """Returns one port's quota. If files are short, every port's shrinks in proportion."""
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    spare = files - _OWN_FILES - getattr(settings, "postgres_connections", 0)
    most = min(wanted, wanted * max(spare, files // 4) // settings.connections_on_all_ports) or 1
    return Quota(
        "connections", most, settings.connections_per_address or min(_USUAL_FOR_ADDRESS, most // 2 or 1)
    )


class Sweeper:
    """Cuts an address's newest connections to a port, beyond its limit.

    gRPC has no such limit and does not show its connections, so they are found among the process's open files.
    """

    def __init__(self, port: int, quota: Quota) -> None:
        self.other_files: Callable[[], int] = lambda: 0
        self._port = port
        self._most = quota.most_for_address
        self._kept: set[tuple[str, int]] = set()

    async def run(self) -> None:
        await forever(self._check, pause=_SWEEP_SECONDS)

    async def _check(self) -> None:
        began = time.monotonic()
        if self._may_be_needed() and not await self._sweep():
            await asyncio.sleep(min((time.monotonic() - began) / _SWEEP_SHARE_OF_CPU, _LONGEST_REST_SECONDS))

    def _may_be_needed(self) -> bool:
        """Linux 6.2 and later give the number of open files as their folder's size, which saves listing them."""
        files = sys.platform == "linux" and _FILES.stat().st_size
        return (files or len(_open_files())) - self.other_files() > self._most

    async def _sweep(self) -> bool:
        """Returns whether any address was over its limit."""
        files = {}
        for count, file in enumerate(_open_files()):
            with suppress(OSError), _borrowed(file) as connection:
                if connection.family != socket.AF_UNIX and connection.getsockname()[1] == self._port:
                    files[connection.getpeername()[:2]] = file
            if not count % _FILES_AT_ONCE:
                await asyncio.sleep(0)
        held, kept = Counter[str](), set()
        for peer in sorted(files, key=lambda peer: peer not in self._kept):
            held[address := counted_address(peer[0])] += 1
            if held[address] <= self._most:
                kept.add(peer)
                continue
            with suppress(OSError), _borrowed(files[peer]) as connection:
                if connection.getpeername()[:2] == peer:  # The file's number may have been reused.
                    connection.shutdown(socket.SHUT_RDWR)
        self._kept = kept
        return len(kept) < len(files)


def _open_files() -> list[int]:
    return list(map(int, os.listdir(_FILES)))  # noqa: PTH208 (a Path for each file costs more)


@contextmanager
def _borrowed(file: int) -> Iterator[socket.socket]:
    """Opens a copy of a socket, which stays the same socket whatever its owner does meanwhile."""
    copy = os.dup(file)
    try:
        connection = socket.socket(fileno=copy)
    except OSError:
        os.close(copy)
        raise
    with connection:
        yield connection
