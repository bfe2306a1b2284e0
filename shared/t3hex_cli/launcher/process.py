"""A process in a session of its own that cannot outlive the launcher."""

import asyncio
import os
import pwd
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

# The guard blocks on a pipe that only the launcher holds open, so it wakes however the launcher ends.
# Unlike PR_SET_PDEATHSIG, that works on macOS, survives a change of uid and reaches grandchildren.
_GUARD = """
read -r _
kill -s "$2" "$1"; kill -s CONT "$1"
for _ in 1 2 3 4 5 6 7 8 9 10; do kill -0 "$1" && command -p sleep 0.2; done
kill -s KILL 0
"""
# The pipe arrives as descriptor 2 because a POSIX shell can name only 0 to 9. The subshell disowns the
# guard: PostgreSQL takes the death of a child that it doesn't know for a crash.
_GUARD_THEN_EXEC = """
(/bin/sh -c "$1" t3hex-guard $$ "$2" <&2 >/dev/null 2>&1 &)
shift 2
exec 2>&1
exec "$@"
"""


@dataclass(frozen=True)
class LaunchOptions:
    """How to start and stop a process, apart from its arguments and environment."""

    user: pwd.struct_passwd | None = None
    cwd: Path | None = None
    descriptors: tuple[int, ...] = ()
    stop_signal: signal.Signals = signal.SIGTERM


PLAIN = LaunchOptions()


class Process:
    """A child process. It uses Popen, because uvloop's subprocesses run fork handlers and can't change user."""

    def __init__(
        self,
        argv: Sequence[str],
        *,
        env: Mapping[str, str] | None,
        launch: LaunchOptions,
        output: IO[bytes],
        stdin: IO[bytes] | int = subprocess.DEVNULL,
    ) -> None:
        user, stop_signal = launch.user, launch.stop_signal.name.removeprefix("SIG")
        guard_end, self._lifeline = os.pipe()
        try:
            self._popen = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD_THEN_EXEC, "t3hex", _GUARD, stop_signal, *argv],
                stdin=stdin,
                stdout=output,
                stderr=guard_end,
                env=env,
                cwd=launch.cwd,
                pass_fds=launch.descriptors,
                start_new_session=True,
                user=user.pw_uid if user else None,
                group=user.pw_gid if user else None,
                extra_groups=[] if user else None,
            )
        except BaseException:
            os.close(self._lifeline)
            raise
        finally:
            os.close(guard_end)
        self.pid = self._popen.pid
        self.ended = asyncio.Event()
        threading.Thread(target=self._reap, args=[asyncio.get_running_loop()], daemon=True).start()

    @property
    def status(self) -> int | None:
        """The exit status, negative for a signal, or None while it runs."""
        return self._popen.returncode

    async def ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.ended.wait()
        return self.ended.is_set()

    def send(self, number: signal.Signals) -> None:
        self._popen.send_signal(number)

    async def kill(self) -> None:
        self._popen.kill()
        await self.ended.wait()

    def _reap(self, loop: asyncio.AbstractEventLoop) -> None:
        self._popen.wait()
        # The guard is still in the process group, so its id can't have been reused.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        os.close(self._lifeline)
        with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
            loop.call_soon_threadsafe(self.ended.set)


@dataclass(frozen=True)
class Result:
    ok: bool
    output: str


async def run(
    argv: Sequence[str],
    *,
    env: Mapping[str, str] | None = None,
    launch: LaunchOptions = PLAIN,
    stdin: str = "",
    on_line: Callable[[str], None] = lambda _: None,
) -> Result:
    """Runs a command to its end. Cancelling the call kills it."""
    read_end, write_end = os.pipe()
    reader, lines = asyncio.StreamReader(), []
    with os.fdopen(write_end, "wb") as output, tempfile.TemporaryFile(buffering=0) as source:
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(read_end, "rb")
        )
        source.write(stdin.encode())
        source.seek(0)
        process = Process(argv, env=env, launch=launch, output=output, stdin=source)
    try:
        async for line in reader:
            lines.append(line.decode(errors="replace").rstrip())
            on_line(lines[-1])
        await process.ended.wait()
    finally:
        await process.kill()
        pipe.close()
    return Result(process.status == 0, "\n".join(lines).strip())
