"""TLS on every hop: to the gateway, between the services, to PostgreSQL and to Redis."""

import shutil
from contextlib import AsyncExitStack

import asyncpg
import redis.asyncio

from t3hex.client import Client
from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.ports import free_port
from t3hex_runtime.services import SERVICES
from tests.support.calls import paired, play_out
from tests.support.certificates import write_certificate
from tests.support.cluster import start_redis
from tests.support.stacks import platform


async def postgres_with_tls(held, folder, certificate, key):
    postgres = Postgres(folder, say=print)
    await postgres.start()
    held.push_async_callback(postgres.stop)
    data = folder / "pgdata"
    for source, name in ((certificate, "server.crt"), (key, "server.key")):
        shutil.chown(shutil.copy(source, data / name), data.stat().st_uid)
        (data / name).chmod(0o600)
    connection = await asyncpg.connect(postgres.url)
    await connection.execute("ALTER SYSTEM SET ssl = on")
    await connection.close()
    await postgres.stop()
    await postgres.start()
    return postgres.url.replace("sslmode=disable", f"sslmode=verify-full&sslrootcert={certificate}")


async def redis_with_tls(held, folder, certificate, key):
    port = free_port()
    url = f"rediss://127.0.0.1:{port}?ssl_ca_certs={certificate}"
    client = await held.enter_async_context(redis.asyncio.Redis.from_url(url))
    options = (
        "--port",
        0,
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    )
    await start_redis(held, folder, port, client.ping, *options)
    return url


async def test_games_are_played_with_tls_on_every_hop_and_no_other_authority_is_trusted(
    servers, shell, tmp_path, monkeypatch
):
    certificate, key = write_certificate(tmp_path / "ours")
    other_certificate, _ = write_certificate(tmp_path / "another")
    monkeypatch.setenv("T3HEX_TLS_CA", str(certificate))
    async with AsyncExitStack() as held:
        urls = {
            "postgres_url": await postgres_with_tls(held, tmp_path / "postgres", certificate, key),
            "redis_url": await redis_with_tls(held, tmp_path, certificate, key),
        }
        stack = await held.enter_async_context(
            platform(servers, replicas=1, tls_cert=certificate, tls_key=key, **urls)
        )
        assert stack.address.startswith("tls://")
        async with Client(stack.address) as one, Client(stack.address) as other, stack.operator() as operator:
            match = await paired(one, other)
            assert (await match.first.rating_change(await match.finish())).rating == 1006
            assert (await play_out(one, await one.play_zen("calm", size=4))).over
            assert [replica.ready for replica in await operator.status()] == [True] * len(SERVICES)
        query = "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)"
        query += " WHERE application_name LIKE 't3hex%'"
        assert [row[0] for row in await stack.sql(query)] == [True]

        for user in (
            shell(stack, T3HEX_TLS_CA=str(other_certificate)),
            shell(T3HEX_SERVER=stack.address.removeprefix("tls://")),
        ):
            assert (await user.run("whoami")).status == 2
        env = stack.replicas["game"][0].env
        for name, value, saying in (
            (
                "T3HEX_POSTGRES_URL",
                urls["postgres_url"].replace("ours", "another"),
                "certificate verify failed",
            ),
            ("T3HEX_TLS_CERT", str(other_certificate), "a PEM certificate and its key"),
        ):
            assert saying in (await shell(**{**env, name: value}).run("serve", "game")).err
        env = {
            **stack.replicas["clock"][0].env,
            "T3HEX_REDIS_URL": urls["redis_url"].replace("ours", "another"),
        }
        assert "certificate verify failed" in (await shell(**env).run("serve", "clock")).err
