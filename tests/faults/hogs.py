"""Clients that take more than their share of a gateway on loopback, each for a few seconds."""

import asyncio
import json
import re
import socket
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import cycle, islice
from uuid import uuid4

from t3hex_runtime.limits.connections import raise_file_limit

HOG = "127.0.0.2"
"""The address that they come from, since the honest players have 127.0.0.1."""

POST = b"POST /t3hex.v1.GameService/ListVariants HTTP/1.1\r\nhost: hex\r\ncontent-type: application/json\r\n"
HALF_HTTP = (b"", POST[:20], POST, POST + b"content-length: 100\r\n\r\n{")
_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_SETTINGS = b"\0\0\0\4\0\0\0\0\0"
HALF_GRPC = (b"", _PREFACE[:10], _PREFACE + _SETTINGS)


async def connected(held, host, port, source=HOG):
    """A socket that the ExitStack `held` closes."""
    connection = held.enter_context(socket.socket())
    connection.setblocking(False)
    connection.bind((source, 0))
    await asyncio.get_running_loop().sock_connect(connection, (host, port))
    return connection


async def huge_header(host, port, megabytes=240, seconds=5):
    """Sends one header until the server hangs up. Returns how many megabytes went."""
    send, sent = asyncio.get_running_loop().sock_sendall, 0
    with ExitStack() as held, suppress(OSError):
        async with asyncio.timeout(seconds):
            connection = await connected(held, host, port)
            await send(connection, POST + b"cookie: ")
            while sent < megabytes:
                await send(connection, b"x" * 1_000_000)
                sent += 1
    return sent


async def half_send(held, host, port, beginnings, count, source=HOG):
    """Opens connections, and sends the beginning of a request on each."""
    connections = []
    for beginning in islice(cycle(beginnings), count):
        with suppress(ConnectionError):
            connections.append(await connected(held, host, port, source))
            connections[-1].send(beginning)
    return connections


async def half_sent_requests(host, web_port, grpc_port, count=6000, seconds=4):
    """Holds up to `count` unfinished requests open, half on each port, until `seconds` after it began."""
    raise_file_limit()
    with ExitStack() as held, suppress(OSError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for port, beginnings in ((web_port, HALF_HTTP), (grpc_port, HALF_GRPC)):
                group.create_task(_until_out_of_files(half_send(held, host, port, beginnings, count // 2)))
            await asyncio.Event().wait()


async def _until_out_of_files(opening):
    with suppress(OSError):
        await opening


async def zen_flood(host, port, guests=8, games=40, seconds=4):
    """New guests each start games against Zen Master, and ask for analyses. Returns how many games began.

    The seconds count from the first game, since none begins while the server is catching up after another fault.
    """
    began, end = 0, asyncio.timeout(5 * seconds)

    async def guest():
        nonlocal began
        reader, writer = await asyncio.open_connection(host, port, local_addr=(HOG, 0))
        with closing(writer):
            post = partial(_post, reader, writer)
            while "tokens" not in (answer := await post("Account.SignInAsGuest", {})):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            token, own = answer["tokens"]["accessToken"], 0
            game = {"setup": {"size": 8}, "level": "ZEN_LEVEL_MASTER", "side": "SIDE_LEFT_RIGHT"}
            while own < games:  # It ignores every refusal.
                started = "game" in await post(
                    "Game.StartZenGame", {**game, "requestId": str(uuid4())}, token
                )
                if started and not began:
                    end.reschedule(asyncio.get_running_loop().time() + seconds)
                own, began = own + started, began + started
            while True:
                await post("Bot.AnalysePosition", {"position": {"variant": "t3", "size": 8}}, token)

    with suppress(TimeoutError):
        async with end:
            await asyncio.gather(*(guest() for _ in range(guests)), return_exceptions=True)
    return began


async def _post(reader, writer, name, request, token=""):
    body, start = (
        json.dumps(request),
        POST.decode().replace("GameService/ListVariants", name.replace(".", "Service/")),
    )
    writer.write(
        f"{start}authorization: Bearer {token}\r\ncontent-length: {len(body)}\r\n\r\n{body}".encode()
    )
    head = await reader.readuntil(b"\r\n\r\n")
    if length := re.search(rb"(?i)content-length: (\d+)", head):
        return json.loads(await reader.readexactly(int(length[1])))
    return json.loads((await reader.readuntil(b"\r\n0\r\n\r\n")).split(b"\r\n")[1])
