"""A TCP relay on loopback whose connections can be cut, refused, delayed, or made to lose their replies."""

import asyncio
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from t3hex_cli.launcher.ports import HOST, free_port


class Wire:
    def __init__(self, target_port):
        self.port = free_port()
        self.target_port = target_port
        self.delay = 0
        self.loses_replies = False
        self.down = False
        self._writers = set()

    def in_place_of(self, url):
        parts = urlsplit(url)
        return parts._replace(netloc=f"{parts.netloc.rpartition(':')[0]}:{self.port}").geturl()

    def cut(self):
        for writer in list(self._writers):
            writer.transport.abort()

    async def carry(self, caller_reader, caller_writer):
        writers = [caller_writer]
        with suppress(OSError):
            if self.down:
                raise ConnectionRefusedError
            server_reader, server_writer = await asyncio.open_connection(HOST, self.target_port)
            writers.append(server_writer)
            self._writers.update(writers)
            pumps = [
                self._pump(caller_reader, server_writer, reply=False),
                self._pump(server_reader, caller_writer, reply=True),
            ]
            _, [*unfinished] = await asyncio.wait(
                map(asyncio.create_task, pumps), return_when=asyncio.FIRST_COMPLETED
            )
            for pump in unfinished:
                pump.cancel()
        for writer in writers:
            self._writers.discard(writer)
            writer.close()

    async def _pump(self, reader, writer, *, reply):
        with suppress(OSError, RuntimeError):
            while (data := await reader.read(1 << 16)) and not (reply and self.loses_replies):
                if self.delay:
                    await asyncio.sleep(self.delay)
                writer.write(data)
                await writer.drain()


@asynccontextmanager
async def wire_to(port):
    wire = Wire(port)
    server = await asyncio.start_server(wire.carry, HOST, wire.port, backlog=1024)
    try:
        yield wire
    finally:
        server.close()
        wire.cut()
