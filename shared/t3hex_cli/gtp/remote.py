"""Another program that speaks GTP, run as a child process."""

import asyncio
import os
import shlex
import signal
import tempfile
from contextlib import suppress
from typing import IO

from t3hex.refusals import quoted

_QUIT_SECONDS = 2
_STDERR_TAIL_BYTES = 300
_LONGEST_RESPONSE = 1 << 20


class EngineFault(Exception):
    """An engine failed. The message continues a sentence that begins with the engine's name."""


class CommandRefused(EngineFault):
    """An engine answered with an error, and is still running."""


class Remote:
    def __init__(self, process: asyncio.subprocess.Process, errors: IO[bytes]) -> None:
        assert process.stdin and process.stdout
        self._process, self._errors = process, errors
        self._input, self._output = process.stdin, process.stdout

    @staticmethod
    async def start(command_line: str) -> "Remote":
        errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            program, *arguments = shlex.split(command_line) or [""]
            process = await asyncio.create_subprocess_exec(
                os.path.expanduser(program),  # noqa: PTH111
                *arguments,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
                limit=_LONGEST_RESPONSE,
                # Otherwise Ctrl-C would reach it first, and that would look like a crash.
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            errors.close()
            cause = error.strerror if isinstance(error, OSError) else error
            raise EngineFault(f"cannot be started: {cause}") from None
        return Remote(process, errors)

    async def ask(self, command: str, seconds: float) -> str:
        try:
            async with asyncio.timeout(seconds):
                self._input.write(f"{command}\n".encode())
                await self._input.drain()
                response = await self._response()
        except TimeoutError:
            raise EngineFault(f"did not answer {command!r} within {seconds:g} s") from None
        except (ConnectionError, EOFError):
            raise EngineFault(f"{await self._ending()} at {command!r}{self._stderr_tail()}") from None
        except ValueError:
            raise EngineFault(f"answered {command!r} with over 1 MiB") from None
        if response.startswith("?"):
            raise CommandRefused(f"refused {command!r}: {quoted(response[1:].strip(), 200)}")
        return response[1:].strip()

    def forget_errors(self) -> None:
        """Empties the file that takes its standard error, which would otherwise grow for as long as it runs."""
        os.ftruncate(self._errors.fileno(), 0)
        os.lseek(self._errors.fileno(), 0, os.SEEK_SET)

    async def close(self, *, politely: bool = False) -> None:
        try:
            if politely:
                with suppress(EngineFault):
                    await self.ask("quit", _QUIT_SECONDS)
                    await self._ending()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._errors.close()
            self._input.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(_QUIT_SECONDS):
                    await self._output.read()  # asyncio reports no exit while the pipe is unread.
                    await self._process.wait()

    async def _response(self) -> str:
        """Reads one response, skipping anything before it, such as a banner."""
        response = ""
        while line := (await self._output.readline()).decode(errors="replace"):
            if response and not line.strip():
                return response
            if response or line.startswith(("=", "?")):
                response += line
            if len(response) > _LONGEST_RESPONSE:
                raise ValueError
        raise EOFError

    async def _ending(self) -> str:
        try:
            status = await asyncio.wait_for(self._process.wait(), _QUIT_SECONDS)
        except TimeoutError:
            return "closed its output"
        return f"exited with status {status}" if status >= 0 else f"died ({signal.strsignal(-status)})"

    def _stderr_tail(self) -> str:
        size = os.fstat(self._errors.fileno()).st_size
        tail = os.pread(self._errors.fileno(), _STDERR_TAIL_BYTES, max(0, size - _STDERR_TAIL_BYTES))
        lines = tail.decode(errors="replace").strip().splitlines()
        return f", after saying {lines[-1]!r}" if lines else ""
