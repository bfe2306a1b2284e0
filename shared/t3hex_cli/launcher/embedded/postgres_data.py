"""Creates PostgreSQL's data folder, and repairs it after a hard kill."""

import asyncio
import os
import pwd
import shutil
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from t3hex.private_files import sync
from t3hex_cli.launcher.embedded.postgres_account import can_enter, hand_over
from t3hex_cli.launcher.embedded.programs import server_environment
from t3hex_cli.launcher.process import LaunchOptions, run
from t3hex_runtime.errors import StartError

SUPERUSER = "postgres"

# Each backend has a session of its own, so only its working folder ties it to a dead postmaster. The
# search runs as their owner, because root in a container may not inspect another account's processes.
_LIST_PROCESSES = (
    'for p in /proc/[0-9]*; do [ "$p/cwd" -ef "$0" ] && read -r name <"$p/comm" && [ "$name" = postgres ] '
    '&& echo "${p#/proc/}"; done 2>/dev/null'
    if sys.platform == "linux"
    else 'PATH="$PATH:/usr/sbin" lsof -t -a -c postgres -d cwd -- "$0" 2>/dev/null'
)


def major_version(data: Path) -> int | None:
    """Returns the PostgreSQL version that made the data, or None if there is no data yet."""
    if not data.exists() or not any(data.iterdir()):
        return None
    try:
        return int((data / "PG_VERSION").read_text().split(".")[0])
    except (FileNotFoundError, ValueError):
        raise StartError(
            f"{data} is not PostgreSQL's data, or is damaged: it has no readable PG_VERSION. "
            "Restore it, move it away, or choose another folder with --data."
        ) from None


async def create_data(data: Path, programs: Path, owner: pwd.struct_passwd | None) -> None:
    """Runs initdb in a temporary folder and renames it, so that an interrupted start leaves no partial data."""
    for abandoned in data.parent.glob(f"{data.name}.new-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = data.with_name(f"{data.name}.new-{os.getpid()}")
    draft.mkdir(mode=0o700)
    async with DataFolder.opened(draft, programs, owner) as folder:
        options = [f"--username={SUPERUSER}", "--encoding=UTF8", "--locale=C", "--auth=reject"]
        await folder.call("initdb", "-D", folder.path, *options)
    (draft / "pg_hba.conf").write_text(
        "".join(f"host {databases} all 127.0.0.1/32 scram-sha-256\n" for databases in ("all", "replication"))
    )
    sync(draft / "pg_hba.conf")
    draft.rename(data)
    sync(data.parent)


@dataclass(frozen=True)
class DataFolder:
    data: Path
    programs: Path
    path: str
    """The data folder as a process started with `launch` must name it."""
    launch: LaunchOptions

    @classmethod
    @asynccontextmanager
    async def opened(cls, data: Path, programs: Path, owner: pwd.struct_passwd | None) -> AsyncIterator[Self]:
        # On SIGTERM PostgreSQL would wait for every client to leave.
        launch = LaunchOptions(user=owner, cwd=Path("/"), stop_signal=signal.SIGINT)
        if owner:
            hand_over(data, owner)
        if owner is None or await can_enter(data, launch):
            yield cls(data, programs, str(data), launch)
            return
        # An inherited descriptor reaches this folder even if its parents are closed, and needs no privilege.
        descriptor = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
        try:
            path, launch = f"/proc/self/fd/{descriptor}", replace(launch, descriptors=(descriptor,))
            if not await can_enter(Path(path), launch):
                raise StartError(
                    f"PostgreSQL won't run as root, and its account, {owner.pw_name}, can't enter {data}. "
                    "Choose a folder that it can with --data, or run t3hex as an ordinary user."
                )
            yield cls(data, programs, path, launch)
        finally:
            os.close(descriptor)

    async def call(self, program: str, *arguments: str, stdin: str = "") -> None:
        argv = [str(self.programs / program), *arguments]
        result = await run(argv, env=server_environment(), launch=self.launch, stdin=stdin)
        if not result.ok:
            heading = f"PostgreSQL could not prepare {self.data}. Put this right, or choose another --data:"
            raise StartError("\n  ".join([heading, *filter(None, result.output.splitlines()[-8:])]))

    async def set_password(self, password: str) -> None:
        """Sets the superuser's password in single-user mode, so the server must not be running."""
        options = ["--exit_on_error=on", "--log_statement=none", "--log_min_error_statement=panic"]
        statement = f"ALTER ROLE {SUPERUSER} PASSWORD '{password}'\n"
        await self.call("postgres", "--single", "-D", self.path, *options, "postgres", stdin=statement)

    async def kill_orphans(self) -> None:
        """Kills the orphans of a killed server. The caller holds the folder's lock, and runs no server in it."""
        pid_file = self.data / "postmaster.pid"
        if not pid_file.exists():
            return
        for _ in range(200):
            argv = ["/bin/sh", "-c", _LIST_PROCESSES, self.path]
            found = await run(argv, env=server_environment(), launch=self.launch)
            orphans = [int(line) for line in found.output.splitlines() if line.isdigit()]
            if not orphans:
                # PostgreSQL would trust this file if its pid had passed to another process.
                pid_file.unlink(missing_ok=True)
                return
            for pid in orphans:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            await asyncio.sleep(0.05)
        raise StartError(f"Processes {orphans} of an earlier PostgreSQL still use {self.data}. End them.")
