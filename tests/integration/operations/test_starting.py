"""`t3hex up` and `t3hex serve`: starting, restarting, stopping, and refusing to start."""

import asyncio
import os
import re
import signal
import socket
import subprocess
from contextlib import asynccontextmanager, closing

import asyncpg
import pytest

from t3hex.client import Client
from t3hex_cli.launcher.embedded import postgres as embedded_postgres
from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.ports import free_port
from t3hex_game.storage.shards import Shards
from t3hex_game.storage.store import Store
from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.postgres.migrations import apply, migrate
from tests.support.calls import paired
from tests.support.stacks import new_database
from tests.support.web import fetch


@asynccontextmanager
async def up(user, data, port):
    async with user.start("up", "--data", data, "--port", port) as process:
        line = await process.stdout.readline()
        assert line.startswith(b"ready"), await process.stderr.read()
        assert b"<title>t3hex" in (await fetch(re.search(r"http://\S+", line.decode())[0] + "/")).body
        yield process


def children_of(pid):
    lines = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True).splitlines()
    return {
        int(child): args
        for child, parent, args in (line.split(None, 2) for line in lines)
        if int(parent) == pid
    }


async def test_up_restarts_a_dead_child_stops_them_all_on_a_signal_and_keeps_its_data(shell, tmp_path):
    user, ports = shell(), [free_port(), free_port()]
    async with up(user, tmp_path / "data", ports[0]) as launcher:
        [game_pid] = [pid for pid, args in children_of(launcher.pid).items() if args.endswith("serve game")]
        os.kill(game_pid, signal.SIGKILL)
        async with Client(f"127.0.0.1:{ports[0]}", home=user.home) as one, Client(one.server) as other:
            game = await (await paired(one, other)).finish()
            rating = (await one.rating_change(await one.game(game.game_id))).rating
        second = await user.run("up", "--data", tmp_path / "data", "--port", ports[1])
        assert (second.status, "Another t3hex" in second.err) == (2, True)
        children = children_of(launcher.pid)
        assert sum(" serve " in args for args in children.values()) == 8
        launcher.send_signal(signal.SIGINT)
        assert await launcher.wait() == 0
    for pid in children:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)

    async with up(user, tmp_path / "data", ports[1]) as launcher:
        server = f"localhost:{ports[1]}"
        assert (await user.succeed("rating", "--json", "--server", server)).objects == [
            {"6": rating, "8": 1000}
        ]
        assert "1 sealed" in (await user.succeed("audit", "--all", "--server", server)).out
        launcher.terminate()
        assert await launcher.wait() == 0


async def test_a_port_in_use_stops_the_start(shell, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = await shell().run("up", "--data", tmp_path, "--port", taken.getsockname()[1])
    assert (result.status, "already in use. Choose another with --port" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("setting", "value", "saying"),
    [
        (
            "T3HEX_POSTGRES_URL",
            "postgresql://u:hush@127.0.0.1:1/db",
            "Start it, or correct T3HEX_POSTGRES_URL",
        ),
        ("T3HEX_POSTGRES_URL", "postgresql://u:hush@127.0.0.1:port/db", "T3HEX_POSTGRES_URL"),
        ("T3HEX_POSTGRES_URL", "postgresql://u:hush/hush@127.0.0.1:1/db", "%-encoded"),
        ("T3HEX_POSTGRES_URL", "host=127.0.0.1 port=1 password=hush", "must be like"),
        ("T3HEX_POSTGRES_URL", "postgresql://u:hush@127.0.0.1:99999/db", "must be like"),
        ("T3HEX_REDIS_URL", "redis://:hush@127.0.0.1:1?foo=1", "T3HEX_REDIS_URL"),
        ("T3HEX_REDIS_URL", "redis://:hush@127.0.0.1:1", "Start it, or correct T3HEX_REDIS_URL"),
        ("T3HEX_MOVE_SECONDS", "soon", "T3HEX_MOVE_SECONDS is wrong"),
    ],
)
async def test_an_unreachable_server_or_a_bad_setting_stops_the_start(
    servers, shell, tmp_path, setting, value, saying
):
    env = {
        "T3HEX_POSTGRES_URL": await new_database(servers),
        "T3HEX_REDIS_URL": "",
        setting: value,
    }
    result = await shell(**env).run("up", "--data", tmp_path, "--port", free_port())
    assert (result.status, result.out) == (2, "")
    assert saying in result.err
    assert "hush" not in result.err


async def test_serve_names_the_settings_that_are_missing_or_wrong_but_not_their_values(shell):
    result = await shell(T3HEX_SEAL_KEYS="hush").run("serve", "game")
    assert result.status == 2
    assert "T3HEX_POSTGRES_URL must be set" in result.err
    assert "T3HEX_SEAL_KEYS is wrong: it must be 64 hexadecimal digits" in result.err
    assert "hush" not in result.err


async def test_a_second_server_does_not_share_a_port(stack, shell):
    result = await shell(**stack.replicas["rating"][0].env).run("serve", "rating")
    assert (result.status, "Cannot listen" in result.err) == (2, True)


async def test_promise_1_game_will_not_start_on_a_database_that_does_not_wait_for_the_disk(
    servers, stack, shell
):
    url = await new_database(servers)
    connection = await asyncpg.connect(url)
    name = await connection.fetchval("SELECT current_database()")
    await connection.execute(f"ALTER DATABASE {name} SET synchronous_commit = off")
    await connection.close()
    result = await shell(**{**stack.replicas["game"][0].env, "T3HEX_POSTGRES_URL": url}).run("serve", "game")
    assert (result.status, "synchronous_commit off" in result.err) == (2, True)


async def test_replicas_can_migrate_at_once_and_a_newer_schema_is_refused_only_if_it_breaks_this_release(
    servers,
):
    database = await Database.open(await new_database(servers), 4, "test")
    try:
        await asyncio.gather(*(migrate(database, "game") for _ in range(4)))
        await database.rows("INSERT INTO game.migrations VALUES ('9998_adds.sql', false)")
        await migrate(database, "game")
        await database.rows("INSERT INTO game.migrations VALUES ('9999_breaks.sql', true)")
        with pytest.raises(StartError, match="newer t3hex"):
            await migrate(database, "game")
    finally:
        database.close()


async def test_a_migration_gives_way_to_the_release_that_is_still_using_a_table(servers):
    database = await Database.open(await new_database(servers), 4, "test")
    try:
        await migrate(database, "game")
        async with database.transaction() as running, database.connection() as migrating:
            await running.execute("SELECT FROM game.games")
            with pytest.raises(asyncpg.LockNotAvailableError):
                async with migrating.transaction():
                    scripts = {row[0]: "" for row in await migrating.fetch("TABLE game.migrations")}
                    scripts["new.sql"] = "ALTER TABLE games ADD COLUMN extra integer"
                    await apply(migrating, "game", scripts)
    finally:
        database.close()


async def test_promise_1_game_will_not_start_with_fsync_off_unless_neon_stores_the_commits(tmp_path):
    async def check(*options):
        database = await Database.open("&".join([postgres.url, *options]), 1, "test")
        with closing(database):
            await Store(database, Shards()).require_durable_commits()

    postgres = Postgres(tmp_path, say=print)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(embedded_postgres._SETTINGS, "fsync", "off")
        await postgres.start()
    try:
        with pytest.raises(StartError, match="fsync off"):
            await check()
        await check("neon.tenant_id=1")
        with pytest.raises(StartError, match="synchronous_commit off"):
            await check("neon.tenant_id=1", "synchronous_commit=off")
    finally:
        await postgres.stop()
