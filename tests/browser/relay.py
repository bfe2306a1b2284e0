"""A TCP relay between a browser and the web port, which can fall silent without closing anything."""

import asyncio
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    url: str

    def __init__(self, target):
        self.holding = asyncio.Event()
        self._target = urlsplit(target)
        self._forwarding = asyncio.Event()
        self._forwarding.set()
        self._writers = []

    def cut(self):
        while self._writers:
            self._writers.pop().close()

    @contextmanager
    def silent(self):
        """`holding` is set once something has been held back. All of it is forwarded afterwards."""
        self.holding.clear()
        self._forwarding.clear()
        try:
            yield
        finally:
            self._forwarding.set()

    async def serve(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection(self._target.hostname, self._target.port)
        self._writers += to_browser, to_server
        await asyncio.gather(self._forward(from_browser, to_server), self._forward(from_server, to_browser))

    async def _forward(self, reader, writer):
        with closing(writer):
            with suppress(ConnectionError):
                while data := await reader.read(65536):
                    if not self._forwarding.is_set():
                        self.holding.set()
                    await self._forwarding.wait()
                    writer.write(data)
                    await writer.drain()
            await self._forwarding.wait()


@asynccontextmanager
async def relay_to(url):
    relay = Relay(url)
    with closing(await asyncio.start_server(relay.serve, "127.0.0.1", 0)) as server:
        relay.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield relay
