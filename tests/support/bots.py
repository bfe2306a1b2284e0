"""Accounts with names that no other test has, and engines that play for them."""

import sys
from contextlib import asynccontextmanager
from uuid import uuid4

from t3hex.client import Client
from tests.support.games import REPOSITORY

PASSWORD = "not a secret"


def new_name(stem):
    return f"{stem}-{uuid4().hex[:10]}"


async def named(client, stem="Soldier", *, bot=False):
    await client.register(name := new_name(stem), PASSWORD, bot=bot)
    return name


def engine_program(habit="plain"):
    return [sys.executable, "-S", str(REPOSITORY / "tests/support/plain_engine.py"), habit]


async def bot_terminal(terminal):
    """Signs a terminal in as a new bot account, and returns its name."""
    async with Client(terminal.env["T3HEX_SERVER"], home=terminal.home) as client:
        return await named(client, "Engine", bot=True)


async def line_with(stream, text):
    """Reads up to the first line that has the text."""
    said = ""
    while text not in (line := (await stream.readline()).decode()):
        said += line
        assert line, said
    assert "Traceback" not in said, said
    return line


@asynccontextmanager
async def connected(terminal, *options):
    """`t3hex connect` with the plain engine, from when it is online. It leaves no bot in the lobby."""
    async with terminal.start("connect", *options, "--", *engine_program()) as process:
        await line_with(process.stdout, "is online")
        try:
            yield process
        finally:
            if process.returncode is None:
                process.terminate()
            err = (await process.communicate())[1].decode()
        assert "Traceback" not in err, err
