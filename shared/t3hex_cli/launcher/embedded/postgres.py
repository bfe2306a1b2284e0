"""The embedded PostgreSQL: durable, on loopback, behind a password."""

import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

import asyncpg

from t3hex.private_files import write_private
from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.postgres_account import owner_for
from t3hex_cli.launcher.embedded.postgres_data import SUPERUSER, DataFolder, create_data, major_version
from t3hex_cli.launcher.embedded.programs import OLDEST_POSTGRES, find_postgres, server_environment
from t3hex_cli.launcher.embedded.server import EmbeddedServer
from t3hex_cli.launcher.ports import HOST
from t3hex_cli.launcher.process import LaunchOptions
from t3hex_runtime.errors import StartError

DATA, PASSWORD_FILE = "pgdata", "postgres.password"

# Given on the command line, where no edit to postgresql.conf can weaken them.
_SETTINGS = {
    "listen_addresses": HOST,
    "unix_socket_directories": "",
    "fsync": "on",
    "synchronous_commit": "on",
    "max_connections": "200",
    "logging_collector": "off",
}


class Postgres(EmbeddedServer):
    name = "PostgreSQL"
    settings = _SETTINGS

    def __init__(self, folder: Path, *, say: Callable[[str], None]) -> None:
        super().__init__(folder, say=say)
        self.data = self.folder / DATA
        self._password_file = self.folder / PASSWORD_FILE
        self._password = self._saved_password() or secrets.token_hex(24)

    @property
    def url(self) -> str:
        return f"postgresql://{SUPERUSER}:{self._password}@{HOST}:{self.port}/postgres?sslmode=disable"

    async def running_url(self) -> str | None:
        """The URL of the server that another launcher is running on this folder, if there is one."""
        try:
            self.port = int((self.data / "postmaster.pid").read_text().splitlines()[3])
        except (OSError, LookupError, ValueError):
            return None
        return self.url if await self._ready() else None

    async def _set_up(self, held: AsyncExitStack) -> Child:
        major, owner = major_version(self.data), await owner_for(self.data)
        programs = await self._programs(major, LaunchOptions(user=owner, cwd=Path("/")))
        if major is None:
            self._password_file.unlink(missing_ok=True)
            await create_data(self.data, programs, owner)
        data = await held.enter_async_context(DataFolder.opened(self.data, programs, owner))
        await data.kill_orphans()
        held.push_async_callback(data.kill_orphans)
        if self._saved_password() != self._password:
            await data.set_password(self._password)
            write_private(self._password_file, f"{self._password}\n")
        options = [f"--{name}={value}" for name, value in self.settings.items()]
        return Child(
            self.name,
            [str(programs / "postgres"), "-D", data.path, f"--port={self.port}", *options],
            env=server_environment(),
            log=self.folder / "postgres.log",
            say=self._say,
            launch=data.launch,
            prepare=data.kill_orphans,
            stop_seconds=30,
        )

    async def _programs(self, major: int | None, launch: LaunchOptions) -> Path:
        if major is None:
            return await find_postgres(None, launch, self._say)
        origin = f"The data in {self.data} was made by PostgreSQL {major}, and no other version opens it."
        if major < OLDEST_POSTGRES:
            raise StartError(
                f"{origin} t3hex needs {OLDEST_POSTGRES} or later: "
                "upgrade it with pg_upgrade, or choose another folder with --data."
            )
        try:
            return await find_postgres(major, launch, self._say)
        except StartError as error:
            raise StartError(f"{error}\n{origin}") from error

    def _saved_password(self) -> str | None:
        try:
            password = self._password_file.read_text("ascii").strip()
        except (OSError, ValueError):
            return None
        # Anything else would need quoting in a URL and in SQL, so it is replaced.
        return password if password.isalnum() else None

    async def _ready(self) -> bool:
        try:
            connection = await asyncpg.connect(self.url, timeout=10)
        except asyncpg.InvalidAuthorizationSpecificationError as error:
            raise StartError(
                f"PostgreSQL refused the password in {self._password_file} ({error}). "
                "Delete that file, and a new password will be set."
            ) from error
        except (OSError, asyncpg.PostgresError):
            return False
        await connection.close()
        return True
