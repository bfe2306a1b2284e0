"""A real PgBouncer in transaction mode, in front of the tests' PostgreSQL."""

import os
import shutil
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg

from t3hex_cli.launcher.child import Child
from t3hex_cli.launcher.embedded.postgres_account import owner_for
from t3hex_cli.launcher.ports import HOST, free_port
from t3hex_cli.launcher.process import LaunchOptions
from tests.support.sql import execute

# Taking the server connections in turn makes sure that a client's transactions go to different ones.
_CONFIG = """
[databases]
* = host={url.hostname} port={url.port}
[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = transaction
server_round_robin = 1
server_idle_timeout = 5
max_client_conn = 500
log_connections = 0
log_disconnections = 0
"""


@asynccontextmanager
async def pooler(postgres_url):
    """Yields the URL to use in that one's place."""
    program = shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))
    assert program, "Install PgBouncer."
    url, port = urlsplit(postgres_url), free_port()
    pooled = url._replace(netloc=f"{url.username}:{url.password}@{HOST}:{port}").geturl()

    async def ready():
        with suppress(OSError, asyncpg.PostgresError):
            await execute(pooled, "SELECT")
            return True

    with tempfile.TemporaryDirectory(prefix="t3hex-pooler-") as name:
        folder = Path(name)
        (folder / "pgbouncer.ini").write_text(_CONFIG.format(url=url, host=HOST, port=port))
        (folder / "users.txt").write_text(f'"{url.username}" "{url.password}"\n')
        if user := await owner_for(folder):  # Like PostgreSQL, it won't run as root.
            for path in (folder, *folder.iterdir()):
                shutil.chown(path, user.pw_uid)
        launch = LaunchOptions(user=user, cwd=folder)
        child = Child("PgBouncer", [program, "pgbouncer.ini"], log=folder / "log", say=print, launch=launch)
        await child.start(ready)
        try:
            yield pooled
        finally:
            await child.kill()
