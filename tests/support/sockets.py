"""`Play` over a WebSocket, with a library that the server does not use."""

import json
from collections import deque
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

PLAY_PATH = "/t3hex.v1.GameService/Play"


def socket_url(web_url):
    return web_url.replace("http", "ws", 1) + PLAY_PATH


class Socket:
    """Speaks JSON. It answers heartbeats only while something is being read."""

    def __init__(self, connection):
        self.connection = connection
        self._unread = deque()

    async def send(self, tag, **command):
        await self.connection.send(json.dumps({"tag": tag, **command}))

    async def sign_in(self, token):
        await self.connection.send(json.dumps({"accessToken": token}))

    async def answer(self, tag=None):
        """The next answer, or the next with this tag."""
        while not (found := [each for each in self._unread if tag in (None, each["tag"])]):
            for answer in json.loads(await self.connection.recv())["answers"]:
                if "heartbeat" not in answer:
                    self._unread.append(answer)
                elif self.connection.close_code is None:
                    await self.send(0, heartbeat={})
        self._unread.remove(found[0])
        return found[0]

    async def ask(self, tag, **command):
        await self.send(tag, **command)
        return await self.answer(tag)

    async def end(self):
        """Reads to the end without answering heartbeats. Returns the last refusal's reason, and the close code."""
        try:
            while True:
                self._unread += json.loads(await self.connection.recv())["answers"]
        except ConnectionClosed as closed:
            last = self._unread[-1]
            assert (last["tag"], last["refused"]["reason"]) == (0, closed.rcvd.reason)
            return closed.rcvd.reason, closed.rcvd.code


@asynccontextmanager
async def socket_to(web_url, token=None, **options):
    options = {"proxy": None, "ping_interval": None, "open_timeout": 60, **options}
    async with connect(socket_url(web_url), **options) as connection:
        socket = Socket(connection)
        if token is not None:
            await socket.sign_in(token)
        yield socket
