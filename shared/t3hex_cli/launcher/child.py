"""One supervised process: started, logged, restarted when it dies, and stopped."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from t3hex_cli.launcher.log_file import LogFile
from t3hex_cli.launcher.process import PLAIN, LaunchOptions, Process
from t3hex_runtime.errors import StartError

_FIRST_DELAY, _LONGEST_DELAY = 0.1, 3.0
_STEADY_SECONDS = 10.0


class Child:
    """A supervised child process. `prepare` is awaited before every spawn, restarts included."""

    def __init__(
        self,
        name: str,
        argv: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        log: Path,
        say: Callable[[str], None],
        launch: LaunchOptions = PLAIN,
        prepare: Callable[[], Awaitable[None]] | None = None,
        start_seconds: float = 180,
        stop_seconds: float = 10,
    ) -> None:
        self.name, self.log = name, log
        self.new_process: Callable[..., Process] = Process
        self._argv, self._env, self._launch = argv, env, launch
        self._say, self._prepare = say, prepare
        self._start_seconds, self._stop_seconds = start_seconds, stop_seconds
        self._process: Process | None = None
        self._supervisor: asyncio.Task[None] | None = None
        self._wanted = False
        self._log_file = LogFile(log)

    @property
    def pid(self) -> int | None:
        """None while no process is running."""
        return self._process.pid if self._process and self._process.status is None else None

    async def start(self, ready: Callable[[], Awaitable[bool]]) -> None:
        """Returns once `ready()` is true. A start that fails or is cancelled leaves nothing running."""
        if self._supervisor or self.pid:
            raise RuntimeError(f"{self.name} is already started")
        self._wanted = True
        process = await self._spawn()
        try:
            await self._wait_until(ready, process)
            if not self._wanted:
                raise StartError(f"{self.name} was stopped while it was starting.")
        except BaseException:
            await process.kill()
            raise
        self._supervisor = asyncio.create_task(self._supervise(process))

    async def stop(self) -> None:
        if process := self._release():
            try:
                process.send(self._launch.stop_signal)
                process.send(signal.SIGCONT)  # A frozen process could not act on the signal.
                if not await process.ends_within(self._stop_seconds):
                    self._say(f"{self.name} did not stop within {self._stop_seconds:g} s; killing it")
            finally:
                await process.kill()

    async def kill(self) -> None:
        if process := self._release():
            await process.kill()

    def _release(self) -> Process | None:
        if self._supervisor:
            self._supervisor.cancel()
        self._supervisor = None
        self._wanted = False
        return self._process

    async def _spawn(self) -> Process:
        if self._prepare:
            await self._prepare()
        try:
            with self._log_file.begin_run() as output:
                self._process = self.new_process(
                    self._argv, env=self._env, launch=self._launch, output=output
                )
        except OSError as error:
            raise StartError(f"{self.name} can't be started: {error}. Put that right and retry.") from error
        return self._process

    async def _wait_until(self, ready: Callable[[], Awaitable[bool]], process: Process) -> None:
        async def poll() -> None:
            while not await ready():  # noqa: ASYNC110 (another process has no event to set)
                await asyncio.sleep(0.03)

        # A race, because a probe may hang for ever on a process that has died.
        polling, ending = asyncio.create_task(poll()), asyncio.create_task(process.ended.wait())
        try:
            done, _ = await asyncio.wait(
                [polling, ending], timeout=self._start_seconds, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            polling.cancel()
            ending.cancel()
            await asyncio.gather(polling, ending, return_exceptions=True)
        if process.status is not None:
            raise self._failure(f"{_fate(process)} before it was ready")
        if not done:
            raise self._failure(f"was not ready after {self._start_seconds:g} s")
        polling.result()

    async def _supervise(self, process: Process) -> None:
        delay = _FIRST_DELAY
        while True:
            began = time.monotonic()
            while not await process.ends_within(5):
                self._log_file.trim()
            if time.monotonic() - began > _STEADY_SECONDS:
                delay = _FIRST_DELAY
            news = f"{self.name} {_fate(process)} (see {self.log})"
            while process.ended.is_set():
                with suppress(OSError):  # A closed terminal must not end supervision.
                    self._say(f"{news}; restarting it in {delay:g} s")
                await asyncio.sleep(delay)
                delay = min(delay * 2, _LONGEST_DELAY)
                try:
                    process = await self._spawn()
                except (StartError, OSError) as error:
                    news = str(error).rstrip(".")

    def _failure(self, what: str) -> StartError:
        lines = self._log_file.last_lines()
        if not lines:
            return StartError(f"{self.name} {what}, and wrote nothing to {self.log}.")
        return StartError("\n  ".join([f"{self.name} {what}. Its log, {self.log}, ends:", *lines]))


def _fate(process: Process) -> str:
    status = process.status or 0
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
