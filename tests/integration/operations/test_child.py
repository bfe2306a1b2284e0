"""The supervisor and its ports, on real processes."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from t3hex_cli.launcher import log_file
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.ports import HOST, Endpoint, free_port, require_free
from t3hex_runtime.errors import StartError

SERVE = "echo up; exec sleep 600"
IGNORE_SIGTERM = "trap '' TERM; echo up; exec sleep 600"


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def state(pid):
    if sys.platform != "linux":
        return subprocess.getoutput(f"ps -o stat= -p {pid}").strip()
    try:  # Slim images have no ps.
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return ""


def alive(pid):
    return state(pid)[:1] not in ("", "Z")


def logged(child, word="up"):
    async def ready():
        return word in child.log.read_text()

    return ready


@pytest.fixture
def said():
    return []


@pytest.fixture
async def shell(tmp_path, said):
    made = []

    def make(script, **options):
        made.append(Child("clock", ["sh", "-c", script], log=tmp_path / "log", say=said.append, **options))
        return made[-1]

    yield make
    for child in made:
        await child.kill()


async def test_a_child_has_its_own_session_and_the_environment_it_was_given(shell):
    child = shell("echo $WORD >&2; exec sleep 600", env={"WORD": "given", "PATH": os.defpath})
    await child.start(logged(child, "given"))
    assert os.getsid(child.pid) == child.pid


async def test_an_early_exit_is_reported_with_the_lines_of_this_run_even_if_the_probe_hangs(shell):
    child = shell("echo no such table; exit 3")
    child.log.write_text("an earlier run\n")
    with pytest.raises(StartError, match=r"(?s)clock exited with status 3.*no such table") as failure:
        await child.start(asyncio.Event().wait)
    assert "an earlier run" not in str(failure.value)


async def test_a_child_that_never_gets_ready_is_killed(shell):
    child = shell(SERVE, start_seconds=0.2)
    with pytest.raises(StartError, match="not ready"):
        await child.start(logged(child, "never"))
    assert child.pid is None


async def test_a_cancelled_start_leaves_nothing_running(shell):
    child = shell(SERVE)
    starting = asyncio.create_task(child.start(logged(child, "never")))
    await until(lambda: child.pid)
    pid = child.pid
    starting.cancel()
    await asyncio.wait([starting])
    assert not alive(pid)


async def test_a_child_that_keeps_dying_is_restarted_ever_more_slowly(shell, said):
    child = shell(SERVE)
    await child.start(logged(child))
    for _ in range(3):
        pid = child.pid
        os.kill(pid, signal.SIGKILL)
        await until(lambda pid=pid: child.pid not in (None, pid))
    assert "clock was killed by signal 9" in said[0]
    assert [line.split()[-2] for line in said] == ["0.1", "0.2", "0.4"]


@pytest.mark.parametrize("end", [Child.stop, Child.kill])
async def test_an_ended_child_stays_down_until_it_is_started_again(shell, said, end):
    child = shell(SERVE)
    await child.start(logged(child))
    pid = child.pid
    await end(child)
    assert not alive(pid)
    await child.start(logged(child))
    assert alive(child.pid)
    assert said == []


async def test_a_frozen_child_still_gets_to_tidy_up(shell):
    child = shell("trap 'echo tidied; exit' TERM; echo up; while :; do sleep 0.05; done")
    await child.start(logged(child))
    os.kill(child.pid, signal.SIGSTOP)
    await until(lambda: state(child.pid).startswith("T"))
    await child.stop()
    assert "tidied" in child.log.read_text()


async def test_a_child_that_will_not_stop_is_killed_with_its_own_children(shell, said):
    child = shell(f"sleep 600 & echo $!; {IGNORE_SIGTERM}", stop_seconds=0.2)
    await child.start(logged(child))
    pids = [child.pid, int(child.log.read_text().split()[0])]
    await child.stop()
    await until(lambda: not any(map(alive, pids)))
    assert "did not stop" in said[0]


async def test_a_long_log_is_rotated(shell, monkeypatch):
    monkeypatch.setattr(log_file, "LOG_BYTES", 100)
    child = shell(SERVE)
    child.log.write_text("x" * 101)
    await child.start(logged(child))
    assert child.log.read_text() == "up\n"
    assert child.log.with_name("log.1").stat().st_size == 101


LAUNCHER = """
import asyncio, pathlib, sys
from t3hex_cli.launcher.child import Child

async def main():
    child = Child("clock", ["sh", "-c", sys.argv[1]], log=pathlib.Path(sys.argv[2]), say=print)
    async def ready():
        return "up" in child.log.read_text()
    await child.start(ready)
    print(child.pid, flush=True)
    await asyncio.Event().wait()

asyncio.run(main())
"""


@pytest.mark.parametrize("script", [SERVE, IGNORE_SIGTERM], ids=["obedient", "stubborn"])
async def test_a_child_does_not_outlive_a_killed_launcher(tmp_path, script):
    launcher = await asyncio.create_subprocess_exec(
        sys.executable, "-c", LAUNCHER, script, tmp_path / "log", stdout=subprocess.PIPE
    )
    try:
        pid = int(await launcher.stdout.readline())
        assert alive(pid)
    finally:
        launcher.kill()
        await launcher.wait()
    await until(lambda: not alive(pid))


def test_no_port_is_handed_out_twice_or_from_the_range_of_outgoing_connections():
    ports = [free_port() for _ in range(600)]
    assert len(set(ports)) == len(ports)
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(50)]
    ephemeral = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    assert not [port for port in ports if min(ephemeral) <= port <= max(ephemeral)]


def test_a_port_in_use_is_refused_with_advice():
    port = free_port()
    with socket.create_server(("127.0.0.1", port)), pytest.raises(StartError, match=r"in use.*--port"):
        require_free(Endpoint(HOST, port), "--port")
    require_free(Endpoint(HOST, port), "--port")


@pytest.mark.parametrize("port", [-1, 0, 65_536])
def test_a_number_that_is_no_port_is_refused(port):
    with pytest.raises(StartError, match=r"between 1 and 65535.*--web-port"):
        require_free(Endpoint(HOST, port), "--web-port")
