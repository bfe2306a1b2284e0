"""A data folder's backup: one zip file with a dump of the database, the secrets and Caddy's keys."""

import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit
from zipfile import BadZipFile, ZipFile

from t3hex.private_files import sync
from t3hex_cli.launcher.embedded.caddy import STORAGE
from t3hex_cli.launcher.embedded.postgres import DATA, PASSWORD_FILE, Postgres
from t3hex_cli.launcher.embedded.programs import find_postgres, server_environment
from t3hex_cli.launcher.folders import explaining_errors, locked
from t3hex_cli.launcher.process import PLAIN
from t3hex_cli.launcher.secrets import SECRETS_FILE
from t3hex_runtime.errors import StartError
from t3hex_runtime.postgres.database import Database
from t3hex_runtime.services import SERVICES

Say = Callable[[str], None]

_DUMP = "database.dump"
_SCHEMAS = [f"--schema={name}" for name, spec in SERVICES.items() if spec.has_schema]


async def write_backup(folder: Path, file: Path, say: Say) -> None:
    """Replaces the file only once the new backup is whole. The dump is one snapshot, and blocks no move."""
    with explaining_errors(folder):
        if not (folder / SECRETS_FILE).exists():
            raise StartError(
                f"{folder} is not a t3hex data folder. Name the one that 't3hex up' uses with --data."
            )
    async with _database_of(folder, say) as url:
        program = await _program("pg_dump", url, say)
        try:
            with _replacing(file) as output, ZipFile(output, "w") as archive:
                for path in (folder / SECRETS_FILE, *(folder / STORAGE).rglob("*")):
                    with suppress(FileNotFoundError):  # Caddy's locks come and go.
                        archive.write(path, path.relative_to(folder))
                with (
                    archive.open(_DUMP, "w", force_zip64=True) as dump,
                    _running(program, url, "--format=custom", *_SCHEMAS) as process,
                ):
                    assert process.stdout
                    shutil.copyfileobj(process.stdout, dump)
        except OSError as error:
            raise StartError(f"The backup could not be written to {file}: {error}.") from None


async def restore_backup(file: Path, folder: Path, say: Say) -> None:
    """Builds the new data beside its place, and moves it in only once it is whole."""
    if os.environ.get("T3HEX_POSTGRES_URL"):
        raise StartError(
            f"This restores t3hex's own PostgreSQL, and T3HEX_POSTGRES_URL names another. Unset it, or unzip {file} "
            f"and give its {_DUMP} to pg_restore."
        )
    with _opened(file) as archive, locked(folder, "t3hex"), explaining_errors(folder):
        if any((folder / name).exists() for name in (SECRETS_FILE, DATA, STORAGE)):
            raise StartError(
                f"{folder} holds a server already, and is never written over. Choose another with --data."
            )
        shutil.rmtree(draft := folder / "restoring", ignore_errors=True)
        try:
            draft.mkdir()
            for name in set(archive.namelist()) - {_DUMP}:
                path = Path(archive.extract(name, draft))
                path.chmod(0o700 if path.is_dir() else 0o600)
                sync(path)
            async with _started(draft, say) as url:
                await _load(archive, url, say)
            for name in (STORAGE, PASSWORD_FILE, SECRETS_FILE, DATA):
                with suppress(FileNotFoundError):
                    (draft / name).rename(folder / name)
            sync(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


async def _load(archive: ZipFile, url: str, say: Say) -> None:
    program, options = (
        await _program("pg_restore", url, say),
        ("--single-transaction", "--no-owner", "--no-acl"),
    )
    with archive.open(_DUMP) as dump, _running(program, url, *options) as process:
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:  # Its own message says why it stopped reading.
            shutil.copyfileobj(dump, process.stdin)


@contextmanager
def _opened(file: Path) -> Iterator[ZipFile]:
    try:
        archive = ZipFile(file)
        if not {SECRETS_FILE, _DUMP} <= set(archive.namelist()):
            raise BadZipFile(f"it lacks {SECRETS_FILE} or {_DUMP}")
        if damaged := archive.testzip():
            raise BadZipFile(f"its {damaged} fails its checksum")
    except (BadZipFile, OSError, EOFError, RuntimeError, zlib.error) as error:
        raise StartError(f"{file} was not written by 't3hex backup', or is damaged: {error}.") from None
    with archive:
        yield archive


@asynccontextmanager
async def _database_of(folder: Path, say: Say) -> AsyncIterator[str]:
    """The URL of the folder's database, which is started for the while if no server is running."""
    if url := os.environ.get("T3HEX_POSTGRES_URL") or await Postgres(folder, say=say).running_url():
        yield url
    elif (folder / DATA).exists():
        async with _started(folder, say) as url:
            yield url
    else:
        raise StartError(f"{folder} holds no database. Set T3HEX_POSTGRES_URL as it is set for 't3hex up'.")


@asynccontextmanager
async def _started(folder: Path, say: Say) -> AsyncIterator[str]:
    postgres = Postgres(folder, say=say)
    try:
        await postgres.start()
        yield postgres.url
    finally:
        await postgres.stop()


async def _program(name: str, url: str, say: Say) -> Path:
    """One of PostgreSQL's programs, of the server's own version."""
    database = await Database.open(url, 1, "t3hex backup")
    try:
        major = await database.value("SELECT current_setting('server_version_num')::integer / 10000")
    finally:
        database.close()
    return await find_postgres(major, PLAIN, say) / name


@contextmanager
def _running(program: Path, url: str, *options: str) -> Iterator["subprocess.Popen[bytes]"]:
    """The password goes in the environment, since any user can read a command's arguments."""
    password = urlsplit(url).password or ""
    argv = [str(program), "--no-password", f"--dbname={url.replace(f':{password}@', '@', 1)}", *options]
    env = server_environment() | ({"PGPASSWORD": unquote(password)} if password else {})
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            argv, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
        ) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            raise StartError(f"{program.name} failed: {errors.read(2000).decode(errors='replace').strip()}")


@contextmanager
def _replacing(file: Path) -> Iterator[IO[bytes]]:
    """Gives a private draft, which takes the file's place if the block ends well."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=f".{file.name}.") as scratch:
        (draft := Path(scratch, file.name)).touch(0o600)
        with draft.open("wb") as output:
            yield output
        sync(draft)
        draft.replace(file)
    sync(file.parent)
