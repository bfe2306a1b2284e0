"""The gRPC server that every service has."""

import asyncio
import json
import subprocess
import sys

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from t3hex_cli.launcher.ports import free_port
from t3hex_runtime.rpc import server
from t3hex_runtime.settings import ServiceSettings
from tests.support.stacks import eventually


def tasks_of_calls():
    return [task for task in asyncio.all_tasks() if task.get_coro().__name__ == "_schedule_rpc_coro"]


async def test_a_stopped_server_leaves_no_call_for_the_closing_loop_to_cancel(monkeypatch):
    monkeypatch.setattr(server, "_FINISH_SECONDS", 0)
    address = f"127.0.0.1:{free_port()}"
    serving = server.Server(ServiceSettings(listen=address))
    await serving.start()
    async with grpc.aio.insecure_channel(address) as channel:
        watches = [
            health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest()) for _ in range(20)
        ]
        for watch in watches:
            await watch.read()
        assert len(tasks_of_calls()) == 20
        await serving.stop()
        assert not tasks_of_calls()


async def test_promise_10_a_connection_with_no_calls_is_closed(monkeypatch):
    monkeypatch.setattr(server, "IDLE_SECONDS", 1)
    address = f"127.0.0.1:{free_port()}"
    serving = server.Server(ServiceSettings(listen=address))
    await serving.start()
    async with grpc.aio.insecure_channel(address) as channel:
        await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        await eventually(lambda: channel.get_state() is grpc.ChannelConnectivity.IDLE)
    await serving.stop()


def test_promise_8_a_logged_traceback_shows_no_local_variable():
    program = """
import sys
from t3hex_runtime.telemetry.logs import log, start_logging

def sign_in(password):
    raise ValueError("a fault")

start_logging("account", "info")
try:
    sign_in(sys.argv[1])
except ValueError as error:
    log.error("a call failed", exc_info=error)
"""
    logged = subprocess.run([sys.executable, "-c", program, "a password to find"], capture_output=True).stderr
    assert (b"a fault" in logged, b"password to find" in logged) == (True, False)


def test_a_log_on_a_full_disk_raises_nothing_and_keeps_its_lines_whole(tmp_path):
    program = """
import logging, resource
from t3hex_runtime.telemetry.logs import log, start_logging

start_logging("game", "info")
allowed = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (20, allowed[1]))
log.info("cut short")
log.info("lost")
logging.warning("lost too")
resource.setrlimit(resource.RLIMIT_FSIZE, allowed)
log.info("afterwards")
"""
    with (tmp_path / "log").open("w+") as file:
        subprocess.run([sys.executable, "-c", program], stderr=file, check=True)
        file.seek(0)
        assert [json.loads(line)["event"] for line in file] == ["cut short", "afterwards"]
