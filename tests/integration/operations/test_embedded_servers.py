"""The embedded PostgreSQL and Redis, on the real programs."""

import asyncio
import os
import signal
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import pytest
import redis.asyncio

from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.redis_server import Redis
from t3hex_runtime.errors import StartError
from tests.support.servers import servers


async def query(url, sql):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(sql)
    finally:
        await connection.close()


async def ping(url):
    async with redis.asyncio.Redis.from_url(url) as client:
        return await client.ping()


async def eventually(attempt):
    async with asyncio.timeout(60):
        while True:
            with suppress(OSError, asyncpg.PostgresError, redis.ConnectionError):
                if result := await attempt():
                    return result
            await asyncio.sleep(0.02)


def command_line(pid):
    """Empty for a process that has ended."""
    if sys.platform != "linux":
        line = subprocess.getoutput(f"ps -ww -o args= -p {pid}")
        return "" if "defunct" in line else line
    try:  # Slim images have no ps.
        return Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return ""


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(scope="module")
def closed_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("closed")
    folder.chmod(0o700)
    return folder


@pytest.fixture
async def postgres(closed_folder):
    server = Postgres(closed_folder / "a name with spaces", say=print)
    await server.start()
    yield server
    await server.stop()


@pytest.fixture
async def redis_server(tmp_path):
    server = Redis(tmp_path / "a name with spaces", say=print)
    await server.start()
    yield server
    await server.stop()


async def test_postgres_is_durable_and_listens_only_on_loopback(postgres):
    expected = {
        "fsync": "on",
        "synchronous_commit": "on",
        "server_encoding": "UTF8",
        "max_connections": "200",
        "listen_addresses": "127.0.0.1",
    }
    assert {name: await query(postgres.url, f"SHOW {name}") for name in expected} == expected


async def test_postgres_runs_beneath_a_closed_folder_without_opening_it_or_being_root(
    postgres, closed_folder
):
    assert (postgres.folder / "pgdata/postmaster.pid").stat().st_uid != 0
    assert mode(closed_folder) == 0o700


async def test_postgres_needs_a_password_that_only_its_owner_can_read(postgres):
    password = urlsplit(postgres.url).password
    with pytest.raises(asyncpg.InvalidPasswordError):
        await query(postgres.url.replace(password, "wrong"), "SELECT 1")
    assert mode(postgres.folder / "postgres.password") == 0o600
    assert password not in command_line(postgres.pid) + (postgres.folder / "postgres.log").read_text()


@pytest.mark.parametrize("end", ["stop", "kill"])
async def test_postgres_keeps_its_data_and_url_across_a_restart(postgres, end):
    url = postgres.url
    await query(url, f"CREATE TABLE before_{end} AS SELECT 'c3' AS cell")
    client = await asyncpg.connect(url)
    await getattr(postgres, end)()
    client.terminate()
    with pytest.raises(ConnectionRefusedError):
        await query(url, "SELECT 1")
    await postgres.start()
    assert await query(url, f"SELECT cell FROM before_{end}") == "c3"


async def test_postgres_comes_back_when_its_postmaster_is_killed_and_a_backend_lingers(postgres):
    client = await asyncpg.connect(postgres.url)
    await client.execute("CREATE TABLE before_crash AS SELECT 'c3' AS cell")
    os.kill(client.get_server_pid(), signal.SIGSTOP)
    postmaster = postgres.pid
    os.kill(postmaster, signal.SIGKILL)

    async def read_from_its_successor():
        return postgres.pid not in (None, postmaster) and await query(postgres.url, "TABLE before_crash")

    assert await eventually(read_from_its_successor) == "c3"
    assert not command_line(client.get_server_pid())
    client.terminate()


async def test_a_stale_pid_file_that_names_another_process_harms_neither(postgres):
    pid_file = postgres.folder / "pgdata/postmaster.pid"
    rest, owner = pid_file.read_text().partition("\n")[2], pid_file.stat().st_uid
    await postgres.stop()
    stranger = subprocess.Popen(["sleep", "600"], user=owner)  # noqa: ASYNC220
    try:
        pid_file.write_text(f"{stranger.pid}\n{rest}")
        await postgres.start()
        assert stranger.poll() is None
    finally:
        stranger.kill()
        stranger.wait()


async def test_a_wrong_password_file_is_explained_and_deleting_it_cures_that(postgres):
    await postgres.stop()
    password_file = postgres.folder / "postgres.password"
    password_file.write_text("wrong")
    again = Postgres(postgres.folder, say=print)
    with pytest.raises(StartError, match="Delete that file"):
        await again.start()
    password_file.unlink()
    again = Postgres(postgres.folder, say=print)
    await again.start()
    try:
        assert await query(again.url, "SELECT 1") == 1
    finally:
        await again.stop()


async def test_a_second_launcher_is_refused_and_leaves_the_first_alone(postgres):
    client = await asyncpg.connect(postgres.url)
    second = Postgres(postgres.folder, say=print)
    with pytest.raises(StartError, match=r"Another t3hex.*--data"):
        await second.start()
    await second.stop()
    assert await client.fetchval("SELECT 1") == 1
    await client.close()


@pytest.mark.parametrize(
    ("version", "advice"),
    [
        ("9.6", "made by PostgreSQL 9.*pg_upgrade"),
        ("99", "(?s)PostgreSQL 99 is not installed.*made by PostgreSQL 99"),
        ("rubbish", "damaged"),
    ],
)
async def test_data_that_no_program_here_can_open_is_explained(tmp_path, monkeypatch, version, advice):
    monkeypatch.setenv("T3HEX_FETCH_SERVERS", "never")
    (tmp_path / "pgdata").mkdir()
    (tmp_path / "pgdata/PG_VERSION").write_text(f"{version}\n")
    with pytest.raises(StartError, match=advice):
        await Postgres(tmp_path, say=print).start()


@pytest.mark.parametrize("server", [Postgres, Redis])
async def test_a_file_in_place_of_the_folder_is_explained(tmp_path, server):
    (tmp_path / "file").touch()
    with pytest.raises(StartError, match=r"can't be used.*--data"):
        await server(tmp_path / "file", say=print).start()


async def test_an_unknown_fetch_policy_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("T3HEX_FETCH_SERVERS", "sometimes")
    with pytest.raises(StartError, match="auto, always or never"):
        await Redis(tmp_path, say=print).start()


async def test_a_fetch_that_fails_names_the_cause_and_the_setting(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("T3HEX_FETCH_SERVERS", "always")
    monkeypatch.setenv("T3HEX_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(StartError, match=r"(?s)could not be fetched.*Not a directory.*T3HEX_CACHE"):
        await Redis(tmp_path, say=print).start()


async def test_redis_needs_a_password_that_only_its_owner_can_read(redis_server):
    with pytest.raises(redis.AuthenticationError):
        await ping(f"redis://127.0.0.1:{redis_server.port}")
    assert mode(redis_server.folder / "redis.conf") == 0o600
    assert urlsplit(redis_server.url).password not in command_line(redis_server.pid)


async def test_redis_comes_back_at_the_same_url(redis_server):
    url, pid = redis_server.url, redis_server.pid
    os.kill(pid, signal.SIGKILL)

    async def ping_its_successor():
        return redis_server.pid not in (None, pid) and await ping(url)

    await eventually(ping_its_successor)
    await redis_server.kill()
    await redis_server.start()
    assert await ping(url)


async def test_the_test_servers_allow_new_databases_and_are_gone_afterwards():
    async with servers() as running:
        await query(running.postgres_url, "CREATE DATABASE scratch")
        assert await ping(running.redis_url)
    with pytest.raises(ConnectionError):
        await query(running.postgres_url, "SELECT 1")
