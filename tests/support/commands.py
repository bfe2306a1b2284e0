"""Running the `t3hex` command as a user would."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

T3HEX = str(Path(sys.executable).with_name("t3hex"))


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Shell:
    """One user's terminal, with a home folder of its own."""

    def __init__(self, home, server=None, **env):
        self.home = home
        outside = {name: value for name, value in os.environ.items() if not name.startswith("T3HEX_")}
        self.env = {**outside, "T3HEX_HOME": str(home), "XDG_STATE_HOME": str(home / "state"), **env}
        if server:
            self.env["T3HEX_SERVER"] = server

    @asynccontextmanager
    async def start(self, *arguments):
        process = await asyncio.create_subprocess_exec(
            T3HEX, *map(str, arguments), env=self.env, stdin=PIPE, stdout=PIPE, stderr=PIPE
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()

    async def run(self, *arguments, typed=""):
        async with self.start(*arguments) as process:
            out, err = await process.communicate(typed.encode())
        assert b"Traceback" not in err, err.decode()
        return Result(process.returncode, out.decode(), err.decode())

    async def succeed(self, *arguments, typed=""):
        result = await self.run(*arguments, typed=typed)
        assert result.status == 0, result
        return result


async def next_object(process):
    line = await process.stdout.readline()
    assert line, (await process.stderr.read()).decode()
    return json.loads(line)


def send(process, line):
    process.stdin.write(f"{line}\n".encode())
