"""Play through Caddy and Traefik, over gRPC and WebSocket, with PgBouncer in front of PostgreSQL."""

import asyncio
import os
import shutil
import signal
import ssl
from contextlib import AsyncExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest

from t3hex.client import Client, Operator
from t3hex.client.rpc.transport import bearer, open_channel
from t3hex.refusals import Refusal
from t3hex.setups import asked_setup
from t3hex.v1.game_pb2 import PlayRequest
from t3hex.v1.game_pb2_grpc import GameServiceStub
from t3hex_cli.launcher.certificates import Certificate
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.caddy import PublicHost
from t3hex_cli.launcher.ports import HOST, free_endpoint, free_port
from t3hex_cli.launcher.process import LaunchOptions
from t3hex_runtime.rpc.peers import is_serving
from tests.browser.relay import relay_to
from tests.deploy.programs import DEPLOY, from_conda
from tests.support.calls import paired, play_out
from tests.support.certificates import write_certificate
from tests.support.games import SOLDIERS_WIN
from tests.support.pooler import pooler
from tests.support.sockets import socket_to
from tests.support.stacks import eventually, steady_platform
from tests.support.web import fetch

PROXIES = ["caddy", "traefik"]
OUTAGE_UNDER_WAY = "SELECT FROM game.pulse WHERE last_ms < date_part('epoch', now()) * 1000 - 2000"


async def start_traefik(held, folder, stack, read_timeout="0"):
    """With the files in deploy/traefik, but for their ports."""
    port = free_port()
    changes = {
        '":443"': f"{HOST}:{port}",
        f"{HOST}:7733": stack.address,
        f"http://{HOST}:8733": stack.web_url,
        "readTimeout: 0": f"readTimeout: {read_timeout}",
    }
    for file in (DEPLOY / "traefik").iterdir():
        text = file.read_text()
        for old, new in changes.items():
            text = text.replace(old, new)
        (folder / file.name).write_text(text)
    argv = [await asyncio.to_thread(from_conda, "traefik"), "--configfile", "traefik.yaml"]
    child = Child("Traefik", argv, log=folder / "log", say=print, launch=LaunchOptions(cwd=folder))
    async with open_channel(f"tls://{HOST}:{port}") as channel:
        await child.start(lambda: is_serving(channel))
    held.push_async_callback(child.kill)
    return port


@pytest.fixture(scope="module")
async def site(servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxies")
    certificate, endpoint = Certificate(*write_certificate(folder)), free_endpoint()
    async with AsyncExitStack() as held:
        held.enter_context(pytest.MonkeyPatch.context()).setenv("T3HEX_TLS_CA", str(certificate.chain))
        pooled = replace(servers, postgres_url=await held.enter_async_context(pooler(servers.postgres_url)))
        public = PublicHost(HOST, endpoint, endpoint, certificate)
        stack = await held.enter_async_context(steady_platform(pooled, replicas=1, public=public))
        ports = {"caddy": endpoint.port, "traefik": await start_traefik(held, folder, stack)}
        tls = ssl.create_default_context(cafile=certificate.chain)
        yield SimpleNamespace(stack=stack, ports=ports, tls=tls, certificate=certificate)


def client_of(port):
    return Client(f"tls://{HOST}:{port}")


def socket_at(site, port, token, **options):
    return socket_to(f"https://{HOST}:{port}", token, ssl=site.tls, **options)


async def seekers(site):
    async with Client(site.stack.address) as client:
        return sum(pool.seek_count for pool in await client.pools())


@pytest.mark.parametrize("proxy", PROXIES)
async def test_games_are_played_through_a_proxy_by_grpc_and_by_websocket(site, proxy):
    port = site.ports[proxy]
    assert b"<title>t3hex" in (await fetch(f"https://{HOST}:{port}/", tls=site.tls)).body
    async with client_of(port) as one, client_of(port) as other:
        match = await paired(one, other)
        assert (await match.first.rating_change(await match.finish())).rating == 1006
        game = await one.play_zen("calm", size=4, side="soldiers")
        async with socket_at(site, port, await one.access_token()) as socket:
            await socket.ask(1, watch={"gameId": game.game_id})
            assert "moved" in await socket.ask(2, move={"gameId": game.game_id, "ply": 1, "move": "a1"})
            while len((await socket.answer(1))["update"]["game"]["moves"]) < 2:
                pass
        assert (await play_out(one, await one.game(game.game_id))).over


@pytest.mark.parametrize("proxy", PROXIES)
async def test_an_operator_is_not_served_through_a_proxy(site, proxy):
    credential = site.stack.secrets.credentials["operator"]
    async with Operator(credential, f"tls://{HOST}:{site.ports[proxy]}") as operator:
        for call in (operator.status, operator.catch_up_ratings):
            with pytest.raises(Refusal, match=r"own machine|UNIMPLEMENTED"):
                await call()
    async with site.stack.operator() as operator:
        assert all(replica.ready for replica in await operator.status())


@pytest.mark.parametrize("proxy", PROXIES)
async def test_limits_see_the_callers_own_address_whatever_it_claims(site, proxy):
    port, forged = site.ports[proxy], {"x-forwarded-for": "203.0.113.9"}
    async with client_of(port) as client:
        options = {"local_addr": ("127.0.0.7", 0), "additional_headers": forged}
        async with socket_at(site, port, await client.access_token(), **options) as socket:
            waiting = (await socket.ask(1, challenge={"setup": {"size": 6, "bank": "600s"}}))["waiting"]
    query = "SELECT address FROM matchmaker.seeks WHERE seek_id = $1"
    assert [row[0] for row in await site.stack.sql(query, waiting["seekId"])] == ["127.0.0.7"]


async def test_promise_7_a_seeker_who_vanishes_behind_a_proxy_is_dropped_and_one_who_stays_is_not(site):
    async def seek_by_websocket(port, setup):
        async with (
            Client(site.stack.address) as client,
            socket_at(site, port, await client.access_token(), close_timeout=0) as socket,
        ):
            await socket.send(1, seek={"setups": [setup]})
            while True:
                await socket.answer()

    async def seek_by_grpc(port, **setup):
        async with client_of(port) as client:
            return await client.seek(**setup)

    async def seek_on_a_play_stream(port):
        async with Client(site.stack.address) as client, open_channel(f"tls://{HOST}:{port}") as channel:
            stream = GameServiceStub(channel).Play(metadata=bearer(await client.access_token()))
            await stream.write(PlayRequest(tag=1, seek={"setups": [asked_setup("t3", 6, 30)]}))
            await asyncio.Event().wait()

    async with AsyncExitStack() as held:
        relays = [
            await held.enter_async_context(relay_to(f"//{HOST}:{site.ports[proxy]}")) for proxy in PROXIES
        ]
        ports = [int(relay.url.rpartition(":")[2]) for relay in relays]
        staying = asyncio.create_task(seek_by_grpc(site.ports["caddy"], size=8, minutes=60))
        await eventually(lambda: seekers(site))
        vanishing = [
            seek_on_a_play_stream(ports[1]),
            *(
                seek_by_grpc(port, size=6, minutes=minutes)
                for port, minutes in zip(ports, (10, 15), strict=True)
            ),
            *(
                seek_by_websocket(port, {"size": 8, "bank": bank})
                for port, bank in zip(ports, ("600s", "900s"), strict=True)
            ),
        ]
        tasks = list(map(asyncio.create_task, vanishing))

        async def waiting():
            async with Client(site.stack.address) as client:
                return [pool.setup.bank.seconds for pool in await client.pools() if pool.seek_count]

        async def all_wait():
            return len(await waiting()) == len(tasks) + 1

        async def one_waits():
            return await waiting() == [3600]

        await eventually(all_wait)
        for relay in relays:
            held.enter_context(relay.silent())
        await eventually(one_waits)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        assert (await seek_by_grpc(site.ports["traefik"], size=8, minutes=60)).game_id == (
            await staying
        ).game_id


async def test_a_game_goes_on_through_a_proxy_that_keeps_cutting_two_way_streams(site, tmp_path):
    for file in site.certificate:
        shutil.copy(file, tmp_path)
    async with AsyncExitStack() as held:
        port = await start_traefik(held, tmp_path, site.stack, read_timeout="500ms")
        one, other = [await held.enter_async_context(client_of(port)) for _ in range(2)]
        match = await paired(one, other)
        await match.play(SOLDIERS_WIN[0])
        seen = []

        async def follow():
            seen.extend(
                [
                    event.number
                    async for game in one.follow(match.game_id, from_event=1)
                    for event in game.events
                ]
            )

        following = asyncio.create_task(follow())
        await eventually(lambda: one._calls.last_outage > 0)
        game = await match.finish()
        await following
    assert seen == list(range(1, game.message.event_number + 1))


async def test_rule_15_the_time_for_which_caddy_is_down_is_given_back(site):
    port, caddy = site.ports["caddy"], site.stack.caddy
    async with client_of(port) as one, client_of(port) as other, site.stack.crediting_outages():
        match = await paired(one, other)
        os.kill(caddy.pid, signal.SIGSTOP)
        try:
            await eventually(lambda: site.stack.sql(OUTAGE_UNDER_WAY))
        finally:
            os.kill(caddy.pid, signal.SIGCONT)
        async for game in one.follow(match.game_id, from_event=1):
            if any(event.HasField("credited") for event in game.events):
                break
