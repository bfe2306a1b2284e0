"""Running Node programs."""

import asyncio
import os
from contextlib import asynccontextmanager
from subprocess import PIPE, STDOUT


@asynccontextmanager
async def started(folder, *command, **env):
    env = {**os.environ, **{name: str(value) for name, value in env.items()}}
    process = await asyncio.create_subprocess_exec(
        *map(str, command), cwd=folder, env=env, stdout=PIPE, stderr=STDOUT
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def output_of(folder, *command, **env):
    async with started(folder, *command, **env) as process:
        out = (await process.communicate())[0].decode()
    assert process.returncode == 0, out
    return out


@asynccontextmanager
async def serving(folder, *arguments, ready, **env):
    """A server, from when it prints a line with `ready`."""
    async with started(folder, "node", *arguments, **env) as process:
        said = ""
        while ready not in said:
            said += (line := (await process.stdout.readline()).decode())
            assert line, said
        yield
