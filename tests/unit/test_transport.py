"""What the client makes of gRPC's own failures, and of what lies between it and a server."""

import asyncio
from contextlib import asynccontextmanager, closing

import pytest

from t3hex.client import Client
from t3hex.client.rpc.transport import open_channel
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_runtime.rpc.peers import is_serving
from t3hex_runtime.rpc.server import LIVENESS, Server
from t3hex_runtime.settings import ServiceSettings
from tests.support.calls import refused

DATA, HEADERS, RST_STREAM, SETTINGS = 0, 1, 3, 4
END_STREAM, END_HEADERS = 1, 4
PREFACE_BYTES = 24


def frame(kind, stream, payload=b"", flags=0):
    return len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload


def headers(stream, status, flags=0):
    fields = {b":status": b"%d" % status, b"content-type": b"application/grpc"}
    block = b"".join(bytes([0, len(name), *name, len(value), *value]) for name, value in fields.items())
    return frame(HEADERS, stream, block, END_HEADERS | flags)


@asynccontextmanager
async def proxy(answer):
    """Speaks just enough HTTP/2 to answer each call with these frames. Yields its address and the calls."""
    calls = asyncio.Queue()

    async def serve(reader, writer):
        writer.write(frame(SETTINGS, 0) + frame(SETTINGS, 0, flags=1))
        try:
            await reader.readexactly(PREFACE_BYTES)
            while head := await reader.readexactly(9):
                await reader.readexactly(int.from_bytes(head[:3]))
                if head[3] == HEADERS:
                    calls.put_nowait(stream := int.from_bytes(head[5:]))
                    writer.write(answer(stream))
        except (asyncio.IncompleteReadError, OSError):
            writer.close()

    # Leaving the server's own block would wait, from Python 3.12, for gRPC to let go of its connection.
    with closing(await asyncio.start_server(serve, HOST, port := free_port())):
        yield f"{HOST}:{port}", calls


LOST_SERVERS = {
    "reset with no error": lambda stream: headers(stream, 200) + frame(RST_STREAM, stream, bytes(4)),
    "reset with an error": lambda stream: headers(stream, 200) + frame(RST_STREAM, stream, (2).to_bytes(4)),
    "ended with no status": lambda stream: headers(stream, 200) + frame(DATA, stream, flags=END_STREAM),
    "HTTP 500": lambda stream: headers(stream, 500, END_STREAM),
    "HTTP 503": lambda stream: headers(stream, 503, END_STREAM),
}


@pytest.mark.parametrize("how", LOST_SERVERS)
async def test_a_call_is_tried_again_however_a_proxy_says_that_it_has_lost_its_server(how):
    async with proxy(LOST_SERVERS[how]) as (address, calls), Client(address, patience=0.2) as client:
        with refused("UNAVAILABLE"):
            await client.log_keys()
        assert calls.qsize() > 1


async def test_closing_a_client_refuses_a_call_in_progress_and_cancels_no_task():
    async with proxy(lambda _: b"") as (address, calls), Client(address) as client:
        call = asyncio.create_task(client.log_keys())
        await calls.get()
    await asyncio.wait([call])
    assert not call.cancelled()
    assert call.exception().reason == "CLIENT_CLOSED"


async def test_a_task_that_is_cancelled_as_its_client_closes_stays_cancelled():
    async with proxy(lambda _: b"") as (address, calls), Client(address) as client:
        call = asyncio.create_task(client.log_keys())
        await calls.get()
        call.cancel()
    await asyncio.wait([call])
    assert call.cancelled()


@pytest.mark.parametrize("spread", [False, True])
async def test_a_server_on_loopback_is_not_sought_through_the_user_s_http_proxy(monkeypatch, spread):
    monkeypatch.setenv("https_proxy", f"http://{HOST}:{free_port()}")
    monkeypatch.delenv("no_proxy", raising=False)
    server = Server(ServiceSettings(listen=(address := f"{HOST}:{free_port()}")))
    await server.start()
    try:
        async with open_channel(address, spread=spread) as channel:
            assert await is_serving(channel, LIVENESS)
    finally:
        await server.stop()
