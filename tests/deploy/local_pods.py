"""Runs rendered manifests as local processes.

Commands, variables and secrets are as written, except that each address becomes a loopback port and each
mount a folder. PostgreSQL is the embedded one, since its image's start-up script is not to be had.
"""

import asyncio
import base64
import os
import re
import shlex
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from t3hex_cli.launcher import process
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.postgres import Postgres
from t3hex_cli.launcher.embedded.programs import find_redis
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_runtime.services import SERVICES
from tests.deploy.programs import DEPLOY, VENV_PROGRAMS, run
from tests.support.sql import execute
from tests.support.stacks import eventually

DOCKERFILE = DEPLOY / "image/Dockerfile"
ENTRYPOINT = ["/bin/sh", str(DEPLOY / "image/entrypoint.sh")]


def dockerfile_lines(instruction):
    text = DOCKERFILE.read_text().replace("\\\n", " ")
    return re.findall(rf"^{instruction} (.*)", text, re.MULTILINE)


def image_environment(compiled_zen):
    written = dict(word.split("=", 1) for line in dockerfile_lines("ENV") for word in shlex.split(line))
    return written | {"PATH": f"{VENV_PROGRAMS}:{os.defpath}", "COMPILED_ZEN": str(compiled_zen)}


async def compile_zen(folder):
    """Compiles Zen with the Dockerfile's own command."""
    [command] = [line for line in dockerfile_lines("RUN") if "t3hex compile" in line]
    # The launcher gives it its own session. Linux shares the CPU between sessions, and every service has one,
    # so in pytest's session it would starve on a busy machine.
    result = await process.run(["sh", "-c", command], env=image_environment(folder))
    assert result.ok, result.output
    return folder


class LocalPods:
    def __init__(self, manifests, folder, compiled_zen):
        self.manifests, self.folder = manifests, folder
        self.children = {}
        self._image = image_environment(compiled_zen)
        self._ports = {
            (name, port["containerPort"]): free_port()
            for name in manifests.pods
            for port in manifests.container(name).get("ports", [])
        }

    def address(self, workload, port_name="grpc"):
        [port] = [each for each in self.manifests.container(workload)["ports"] if each["name"] == port_name]
        return f"{HOST}:{self._ports[workload, port['containerPort']]}"

    def environment(self, workload):
        mounts = self.mount(workload)

        def local_address(match):
            host, port = match[1], int(match[2])
            if host == HOST:
                return match[0]
            if host == "0.0.0.0":
                return f"{HOST}:{self._ports.get((workload, port)) or free_port()}"
            return f"{HOST}:{self._ports[self.manifests.behind(host, port)]}"

        def local(value):
            for path, folder in mounts.items():
                if f"{value}/".startswith(f"{path}/"):
                    return f"{folder}{value.removeprefix(path)}"
            return re.sub(r"(?:^|(?<=[@/]))([a-z0-9.]+):(\d+)(?=$|/)", local_address, value)

        stated = self.manifests.environment(workload)
        # No proxy runs here, so the public addresses are the gateway's own.
        public = {"T3HEX_PUBLIC_GRPC": "tls://gateway:7733", "T3HEX_PUBLIC_URL": "https://gateway:8733"}
        written = {name: local(public.get(name, value)) for name, value in stated.items()}
        from_image = {name: local(self._image[name]) for name in ("NUMBA_CACHE_DIR", "T3HEX_HOME")}
        return self._image | from_image | {"TMPDIR": local("/tmp")} | written

    def mount(self, workload):
        """The folder that stands for each mount path."""
        volumes = {each["name"]: each for each in self.manifests.pods[workload]["spec"].get("volumes", [])}
        folders = {}
        for mount in self.manifests.container(workload).get("volumeMounts", []):
            folder = folders[mount["mountPath"]] = self.folder / workload / mount["name"]
            folder.mkdir(parents=True, exist_ok=True)
            volume = volumes.get(mount["name"], {})
            if "secret" in volume:
                for name, data in self.manifests.of_kind("Secret")[volume["secret"]["secretName"]][
                    "data"
                ].items():
                    (folder / name).write_bytes(base64.b64decode(data))
            if "configMap" in volume:
                for name, text in self.manifests.of_kind("ConfigMap")[volume["configMap"]["name"]][
                    "data"
                ].items():
                    (folder / name).write_text(text)
        return folders

    async def passes(self, workload, probe):
        """Runs a probe as the kubelet does: in plain text, with no token, and within the probe's time."""
        written = self.manifests.container(workload)[probe]
        request = HealthCheckRequest(service=written["grpc"].get("service", ""))
        address = f"{HOST}:{self._ports[workload, written['grpc']['port']]}"
        async with grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            try:
                answer = await HealthStub(channel).Check(request, timeout=written.get("timeoutSeconds", 1))
            except grpc.aio.AioRpcError:
                return False
        return answer.status == HealthCheckResponse.SERVING

    async def run_job(self, workload):
        argv = [*ENTRYPOINT, *self.manifests.container(workload)["args"]]
        return await asyncio.to_thread(run, *argv, env=self.environment(workload), check=False)

    def metrics(self, workload):
        with build_opener(ProxyHandler({})).open(
            f"http://{self.address(workload, 'metrics')}/metrics"
        ) as page:
            return page.read().decode()

    @asynccontextmanager
    async def running(self):
        async with AsyncExitStack() as held:
            if "postgres" in self.manifests.pods:
                await self._start_postgres(held)
                await self._start_redis(held)
            async with asyncio.TaskGroup() as group:
                for name in SERVICES:
                    argv = [*ENTRYPOINT, *self.manifests.container(name)["args"]]
                    child = self._child(name, argv, self.environment(name), held)
                    group.create_task(child.start(lambda name=name: self._has_started(name)))
            for name in SERVICES:
                await eventually(lambda name=name: self.passes(name, "readinessProbe"))
            yield self

    async def _has_started(self, workload):
        await asyncio.sleep(0.2)
        return await self.passes(workload, "startupProbe")

    def _child(self, name, argv, env, held):
        child = self.children[name] = Child(name, argv, env=env, log=self.folder / f"{name}.log", say=print)
        held.push_async_callback(child.kill)
        return child

    async def _start_postgres(self, held):
        self.postgres = postgres = Postgres(self.folder, say=print)
        postgres.port = self._ports["postgres", 5432]
        held.push_async_callback(postgres.stop)
        await postgres.start()
        database = self.manifests.environment("postgres")["POSTGRES_DB"]
        await execute(postgres.url, f"CREATE DATABASE {database}")
        self.postgres_url = urlsplit(postgres.url)._replace(path=f"/{database}").geturl()
        for script in self.mount("postgres")["/docker-entrypoint-initdb.d"].glob("*.sql"):
            await execute(self.postgres_url, script.read_text())

    async def _start_redis(self, held):
        env, port = self.manifests.environment("redis"), self._ports["redis", 6379]
        _, *options = self.manifests.container("redis")["command"]
        options = [re.sub(r"\$\((\w+)\)", lambda match: env[match[1]], option) for option in options]
        server = await find_redis(print)
        probe, *arguments = self.manifests.container("redis")["readinessProbe"]["exec"]["command"]
        client = server.with_name(server.name.replace("-server", probe.removeprefix("redis")))

        async def ready():
            return not run(client, "-h", HOST, "-p", port, *arguments, env=env, check=False).returncode

        argv = [str(server), *options, "--bind", HOST, "--port", str(port)]
        await self._child("redis", argv, env, held).start(ready)
