"""A TCP relay between a browser and the web port, which can be slow, or fall silent without closing anything."""

import asyncio
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from urllib.parse import urlsplit

_SOCKET = b"GET /t3hex.v1.GameService/Play"


class Relay:
    url: str

    def __init__(self, target):
        self.holding = asyncio.Event()
        self._target = urlsplit(target)
        self._forwarding = asyncio.Event()
        self._forwarding.set()
        self._only = None
        self._delay = 0
        self._writers = []

    def cut(self):
        """Whatever is being held back is lost."""
        while self._writers:
            self._writers.pop().close()

    @contextmanager
    def silent(self, only=None):
        """Holds back everything, or only the "sockets" or the "answers". All of it is forwarded afterwards.

        `holding` is set once something has been held back.
        """
        self.holding.clear()
        self._forwarding.clear()
        self._only = only
        try:
            yield
        finally:
            self._forwarding.set()

    @contextmanager
    def slow(self, seconds=0.3):
        """Adds a delay in each direction."""
        self._delay = seconds
        try:
            yield
        finally:
            self._delay = 0

    async def serve(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection(self._target.hostname, self._target.port)
        self._writers += to_browser, to_server
        kinds = {None}
        await asyncio.gather(
            self._forward(from_browser, to_server, kinds, None),
            self._forward(from_server, to_browser, kinds, "answers"),
        )

    async def _forward(self, reader, writer, kinds, direction):
        async def let_through():
            if not self._forwarding.is_set() and self._only in (*kinds, direction):
                self.holding.set()
                await self._forwarding.wait()

        with closing(writer):
            with suppress(ConnectionError):
                while data := await reader.read(65536):
                    if data.startswith(_SOCKET):
                        kinds.add("sockets")
                    await asyncio.sleep(self._delay)
                    await let_through()
                    writer.write(data)
                    await writer.drain()
            await let_through()


@asynccontextmanager
async def relay_to(url):
    relay = Relay(url)
    with closing(await asyncio.start_server(relay.serve, "127.0.0.1", 0)) as server:
        relay.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield relay
