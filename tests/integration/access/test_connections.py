"""What one client can hold open on the gateway's two ports."""

import asyncio
import json
import resource
import ssl
from contextlib import AsyncExitStack, ExitStack, suppress
from urllib.parse import urlsplit

import grpc
import pytest
from websockets.exceptions import InvalidStatus

from t3hex.client.rpc.transport import open_channel, refusal_from, split_address
from t3hex_cli.launcher.ports import HOST
from t3hex_runtime.limits.connections import raise_file_limit
from tests.faults.hogs import (
    HALF_GRPC,
    HALF_HTTP,
    POST,
    connected,
    half_send,
    half_sent_requests,
    huge_header,
)
from tests.support.calls import call, challenged, outcome_of
from tests.support.certificates import write_certificate
from tests.support.sockets import socket_to
from tests.support.stacks import eventually, steady_platform
from tests.support.web import fetch, post

MOST = 6
WHOLE = POST + b"content-length: 2\r\n\r\n{}"


def ports_of(stack):
    return urlsplit(stack.web_url).port, split_address(stack.address)[1]


@pytest.fixture(scope="module")
async def running(servers):
    async with steady_platform(servers, replicas=1) as stack:
        yield stack


@pytest.fixture
async def gateway(running):
    """Restarts the gateway with other settings, and perhaps with a limit on its open files."""
    [replica] = running.replicas["gateway"]
    argv, env = replica._argv, dict(replica.env)

    async def restart(files=None, **settings):
        await replica.stop()
        limited = ["sh", "-c", f'ulimit -Sn 256 && ulimit -Hn {files} && exec "$@"', "sh"]
        replica._argv = [*limited, *argv] if files else argv
        replica._env = env | {f"T3HEX_{name.upper()}": str(value) for name, value in settings.items()}
        await replica.start_serving()
        return ports_of(running)

    return restart


@pytest.fixture
def held():
    raise_file_limit()
    with ExitStack() as sockets:
        yield sockets


async def all_said(connection):
    """What the server says before it hangs up."""
    said = b""
    async with asyncio.timeout(60):
        with suppress(ConnectionError):
            while more := await asyncio.get_running_loop().sock_recv(connection, 65536):
                said += more
    return said


def refusal_in(response):
    head, _, body = response.partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)["details"][0]["debug"]["reason"]


def is_open(connection):
    try:
        while connection.recv(65536):
            pass
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


async def test_promise_10_a_head_or_a_trailer_is_refused_once_it_is_too_large(running, gateway, held):
    web, _ = await gateway()
    assert await huge_header(HOST, web, seconds=60) < 240
    chunked = POST + b"transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n"
    for request in (b"GET /" + b"x" * 40_000, POST + b"a: b\r\n" * 7_000, chunked + b"a: " + b"b" * 40_000):
        [connection] = await half_send(held, HOST, web, [request], 1)
        assert refusal_in(await all_said(connection)) == (431, "MESSAGE_TOO_LARGE")
    assert (await fetch(running.web_url + "/", headers={"cookie": "x" * 16_000})).status == 200


async def test_promise_10_a_client_cannot_queue_requests_without_end(gateway, held):
    web, _ = await gateway()
    [connection] = await half_send(held, HOST, web, [WHOLE * 200], 1)
    assert (await all_said(connection)).count(b"HTTP/1.1") < 200


async def test_promise_10_a_request_that_does_not_arrive_is_cut_and_a_websocket_is_not(
    running, gateway, held, guests
):
    web, rpc = await gateway(request_seconds=2)
    [player] = await guests(running, 1)
    async with socket_to(running.web_url, await player.access_token()) as playing:
        requests = await half_send(held, HOST, web, HALF_HTTP, len(HALF_HTTP))
        [second] = await half_send(held, HOST, web, [WHOLE + POST], 1)
        handshakes = await half_send(held, HOST, rpc, HALF_GRPC, 2)
        assert {refusal_in(await all_said(each)) for each in requests} == {(408, "UNAVAILABLE")}
        for connection in (second, *handshakes):
            await all_said(connection)
        assert "current" in await playing.ask(1, subscribe={"pools": True})


@pytest.mark.parametrize(
    "path", ["t3hex.v1.GameService/GetGame", "t3hex.v1.GameService/WatchGame", "grpc.health.v1.Health/Check"]
)
async def test_promise_10_a_call_whose_request_never_comes_is_ended(running, gateway, path):
    await gateway(request_seconds=2)
    async with open_channel(running.address) as channel:
        silent, empty = (channel.stream_stream(f"/{path}")(each) for each in (None, iter(())))
        for started, saying in ((silent, "did not arrive"), (empty, "no request")):
            with pytest.raises(grpc.aio.AioRpcError) as caught:
                await started.read()
            assert saying in refusal_from(caught.value).message


async def test_promise_10_an_addresss_open_calls_are_limited(running, gateway):
    await gateway(calls_per_address=MOST, request_seconds=3600)

    async def answers(reason):
        outcome = await outcome_of(call(running.address, "", "Game.ListVariants"))
        return reason == (outcome if isinstance(outcome, str) else "OK")

    async with open_channel(running.address) as channel:
        silent = [channel.stream_stream("/grpc.health.v1.Health/Check")() for _ in range(2 * MOST)]
        await eventually(lambda: answers("TOO_MANY_CONNECTIONS"))
        for each in silent:
            each.cancel()
    await eventually(lambda: answers("OK"))


async def test_promise_10_an_addresss_connections_are_limited_with_its_websockets(
    running, gateway, held, guests
):
    web, _ = await gateway(connections_per_address=MOST, request_seconds=3600)
    [player] = await guests(running, 1)
    token = await player.access_token()

    async def ask(source):
        request = POST + b"connection: close\r\n" + WHOLE.removeprefix(POST)
        [connection] = await half_send(held, HOST, web, [request], 1, source)
        return await all_said(connection)

    async def is_served(source):
        return (await ask(source)).startswith(b"HTTP/1.1 200")

    await half_send(held, HOST, web, HALF_HTTP, MOST - 1, HOST)
    async with socket_to(running.web_url, token):
        assert refusal_in(await ask(HOST)) == (429, "TOO_MANY_CONNECTIONS")
        assert await is_served("127.0.0.3")
    await eventually(lambda: is_served(HOST))


async def test_promise_10_behind_a_proxy_connections_count_against_the_forwarded_address(
    running, gateway, guests
):
    await gateway(connections_per_address=MOST, web_proxy_hops=1)
    [player] = await guests(running, 1)
    token = await player.access_token()
    async with AsyncExitStack() as sockets:

        async def open_one(address):
            forwarded = {"x-forwarded-for": address}
            await sockets.enter_async_context(socket_to(running.web_url, token, additional_headers=forwarded))

        for address in ["192.0.2.1"] * MOST + ["192.0.2.2"]:
            await open_one(address)
        with pytest.raises(InvalidStatus, match="429"):
            await open_one("192.0.2.1")


async def test_promise_10_with_few_files_one_address_blocks_neither_port(running, gateway, held, guests):
    web, rpc = await gateway(files=1024, request_seconds=3600)
    assert resource.prlimit(running.replicas["gateway"][0].pid, resource.RLIMIT_NOFILE) == (1024, 1024)
    await half_send(held, HOST, web, HALF_HTTP, 1100)
    connections = await half_send(held, HOST, rpc, HALF_GRPC, 1100)
    await eventually(lambda: sum(map(is_open, connections)) <= 128)
    assert (await (await challenged(*await guests(running))).finish()).over
    await post(running, "", "Game.ListVariants")
    await half_sent_requests(HOST, web, rpc, count=200, seconds=1)


async def test_promise_10_a_full_port_leaves_files_for_the_other(running, gateway, guests):
    web, rpc = await gateway(files=1024, request_seconds=3600)
    raise_file_limit()
    sources = [f"127.0.0.{number}" for number in range(2, 13)]
    with ExitStack() as held:
        for source in sources:
            await half_send(held, HOST, rpc, HALF_GRPC, 100, source)
        await post(running, "", "Account.SignInAsGuest")
    with ExitStack() as held:
        for source in sources:
            await half_send(held, HOST, web, HALF_HTTP, 100, source)
        assert refusal_in(await all_said(await connected(held, HOST, web, HOST))) == (429, "OVERLOADED")
        await call(running.address, "", "Game.ListVariants")


async def test_promise_10_a_tls_handshake_is_counted_and_timed(servers, tmp_path, held, monkeypatch):
    certificate, key = write_certificate(tmp_path)
    monkeypatch.setenv("T3HEX_TLS_CA", str(certificate))
    settings = {
        "tls_cert": certificate,
        "tls_key": key,
        "request_seconds": 3,
        "connections_per_address": MOST,
    }
    async with steady_platform(servers, replicas=1, **settings) as stack:
        for port in ports_of(stack):
            for connection in await half_send(held, HOST, port, [b"", b"\x16\x03"], 2 * MOST, HOST):
                await all_said(connection)
        tls = ssl.create_default_context(cafile=certificate)
        for _ in range(2 * MOST):
            assert (await fetch(stack.web_url + "/", tls=tls)).status == 200
