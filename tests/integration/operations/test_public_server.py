"""`t3hex up --public`, as the systemd unit runs it, and its backups."""

import asyncio
import re
import shlex
import ssl
import zipfile
from contextlib import asynccontextmanager

import pytest
from prometheus_client.parser import text_string_to_metric_families

from t3hex.client import Client
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_runtime.services import SERVICES
from tests.deploy.programs import DEPLOY
from tests.support.calls import Match, paired
from tests.support.certificates import write_certificate
from tests.support.games import SOLDIERS_WIN
from tests.support.web import fetch

[UNIT_COMMAND] = re.findall(r"ExecStart=\S+ (.*)", (DEPLOY / "systemd/t3hex.service").read_text())


@asynccontextmanager
async def running(user, *arguments):
    async with user.start(*arguments) as process:
        line = await process.stdout.readline()
        assert line.startswith(b"ready"), await process.stderr.read()
        yield re.findall(r"\S+://\S+", line.decode())
        process.terminate()
        assert await process.wait() == 0


async def test_a_public_server_is_backed_up_in_mid_game_and_goes_on_from_another_folder(
    shell, tmp_path, monkeypatch
):
    ports = {name: f"{HOST}:{free_port()}" for name in ("LISTEN", "WEB_LISTEN", "METRICS_LISTEN")}
    user = shell(
        T3HEX_SERVER=ports["LISTEN"], **{f"T3HEX_{name}": address for name, address in ports.items()}
    )
    up = shlex.split(UNIT_COMMAND.replace("${PUBLIC_HOST}", "localhost"))
    first, second, backup = tmp_path / "first one", tmp_path / "second", tmp_path / "backup.zip"
    root, checkpoint = first / "caddy/pki/authorities/local/root.crt", tmp_path / "checkpoint.json"
    monkeypatch.setenv("T3HEX_TLS_CA", str(root))
    homes = [tmp_path / "one", tmp_path / "other"]

    async with running(user, *up, "--data", first) as (address, web_url):
        assert web_url == ports["WEB_LISTEN"].replace(HOST, "https://localhost")
        tls = ssl.create_default_context(cafile=root)
        assert b"<title>t3hex" in (await fetch(f"{web_url}/", tls=tls)).body
        assert b"t3hex_ready" not in (await fetch(f"{web_url}/metrics", tls=tls)).body
        metrics = (await fetch(f"http://{ports['METRICS_LISTEN']}/metrics")).body.decode()
        [ready] = [
            family for family in text_string_to_metric_families(metrics) if family.name == "t3hex_ready"
        ]
        assert {sample.labels["service"] for sample in ready.samples} == set(SERVICES)
        async with Client(address, home=homes[0]) as one, Client(address, home=homes[1]) as other:
            await (await paired(one, other)).finish()
            match = await paired(one, other)
            await match.play(*SOLDIERS_WIN[:3])
            await user.succeed("audit", "--all", "--checkpoint", checkpoint)
            backing_up = asyncio.create_task(user.succeed("backup", backup, "--data", first))
            await match.play(*SOLDIERS_WIN[3:6])
            await backing_up
            await match.finish()
    assert backup.stat().st_mode & 0o077 == 0
    await user.succeed("backup", tmp_path / "stopped.zip", "--data", first)

    assert "never written over" in (await user.run("restore-backup", backup, "--data", first)).err
    await user.succeed("restore-backup", backup, "--data", second)
    async with (
        running(user, *up, "--data", second) as (address, web_url),
        Client(address, home=homes[0]) as one,
        Client(address, home=homes[1]) as other,
    ):
        games = [await client.game(match.game_id) for client in (one, other)]
        assert 3 <= len(games[0].moves) <= 6
        assert (await Match((one, other), games).finish()).over
        assert "2 sealed" in (await user.succeed("audit", "--all", "--since", checkpoint)).out
        assert (
            b"restore" in (await fetch(f"{web_url}/ledger/{await entries_path(web_url, tls)}", tls=tls)).body
        )


async def entries_path(web_url, tls):
    size = (await fetch(f"{web_url}/ledger/checkpoint", tls=tls)).body.decode().splitlines()[1]
    return f"tile/entries/000.p/{size}"


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ([], "To serve other machines with it, add --public HOST"),
        (["--public", "other.localhost"], "cannot serve other.localhost: Hostname mismatch"),
        (["--public", "localhost:443"], "with no port"),
    ],
)
async def test_a_certificate_or_host_that_cannot_serve_stops_the_start(shell, tmp_path, arguments, saying):
    chain, key = write_certificate(tmp_path, "hex.localhost")
    listen = {f"T3HEX_{name}": f"{HOST}:{free_port()}" for name in ("LISTEN", "WEB_LISTEN")}
    user = shell(T3HEX_TLS_CERT=str(chain), T3HEX_TLS_KEY=str(key), **listen)
    result = await user.run("up", "--data", tmp_path / "data", *arguments)
    assert (result.status, saying in result.err) == (2, True), result


async def test_a_file_that_is_no_whole_backup_is_refused_and_leaves_nothing(shell, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "backup.zip", "w") as archive:
        archive.writestr("secrets.json", "{}")
        archive.writestr("database.dump", "the dump")
    whole, data = file.read_bytes(), tmp_path / "data"
    for content, saying in (
        (whole[:-30], "is damaged"),
        (whole.replace(b"the dump", b"the damp"), "database.dump fails its checksum"),
        (whole, "pg_restore failed"),
    ):
        file.write_bytes(content)
        result = await shell().run("restore-backup", file, "--data", data)
        assert (result.status, saying in result.err) == (2, True), result
        assert {path.suffix for path in data.glob("*")} <= {".lock"}
    assert "not a t3hex data folder" in (await shell().run("backup", file, "--data", data)).err
    assert file.read_bytes() == whole
