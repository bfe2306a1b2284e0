"""Zen is compiled once, with a message, before anyone can play."""

import json
import signal
from datetime import datetime
from unittest.mock import ANY

import pytest

from t3hex_cli.compiling import COMPILING
from t3hex_cli.launcher.ports import free_port


@pytest.fixture
def newly_installed(shell, tmp_path):
    return shell(NUMBA_CACHE_DIR=str(tmp_path / "zen"))


@pytest.mark.timeout(600)
async def test_up_compiles_before_any_service_starts_and_nothing_compiles_again(newly_installed, tmp_path):
    async with newly_installed.start("up", "--data", tmp_path / "data", "--port", free_port()) as process:
        assert (await process.stdout.readline()).startswith(b"ready")
        process.terminate()
        assert (await process.stderr.read()).decode().count(COMPILING) == 1
    compiled = max(file.stat().st_mtime for file in (tmp_path / "zen").rglob("*.nbc"))
    logs = [(tmp_path / "data/logs" / f"{name}.log").read_text() for name in ("game", "gateway", "bot")]
    assert all(compiled < first_time(log) for log in logs)
    assert await newly_installed.run("gtp", typed="genmove black\n") == (0, ANY, "")


@pytest.mark.parametrize("command", ["gtp", "demo", "analyse"])
async def test_a_command_that_has_to_compile_says_so_and_can_be_stopped(newly_installed, command):
    async with newly_installed.start(command) as process:
        await process.stderr.readuntil(COMPILING.encode())
        process.send_signal(signal.SIGTERM)
        assert await process.wait() != 0


def first_time(log):
    return datetime.fromisoformat(json.loads(log.splitlines()[0])["timestamp"]).timestamp()
