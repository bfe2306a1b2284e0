"""Finds the servers' programs: installed ones first, then conda-forge's."""

import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

from t3hex_cli.launcher.embedded import fetch
from t3hex_cli.launcher.embedded.postgres_account import can_enter
from t3hex_cli.launcher.folders import SYSTEM_CACHE, cache_folder
from t3hex_cli.launcher.process import PLAIN, LaunchOptions, run
from t3hex_runtime.errors import StartError

OLDEST_POSTGRES, FETCHED_POSTGRES = 14, 18
OLDEST_REDIS = 7
OLDEST_CADDY = (2, 9)

# Packagers keep PostgreSQL's server off the PATH so that several versions can be installed at once.
_POSTGRES_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "usr/local/pgsql/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def server_environment() -> dict[str, str]:
    """Returns a minimal environment, so that no PG* variable or locale upsets a server and no secret leaks to it."""
    kept = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
    return {name: os.environ[name] for name in kept if name in os.environ} | {"LC_ALL": "C"}


async def find_postgres(major: int | None, launch: LaunchOptions, say: Callable[[str], None]) -> Path:
    """The folder of `postgres` and `initdb`, of the given major version if there is one."""
    if _policy() != "always":
        for program in _installed_postgres():
            found = await _major(program, launch)
            if found >= OLDEST_POSTGRES and major in (None, found):
                return program.parent
    wanted = major or FETCHED_POSTGRES
    prefix = await _cache_within_reach(launch, say) / f"postgresql-{wanted}"
    title = f"PostgreSQL {major or f'{OLDEST_POSTGRES} or later'}"
    return (await _fetched(title, f"postgresql {wanted}.*", prefix / "bin/postgres", launch, say)).parent


async def find_redis(say: Callable[[str], None]) -> Path:
    if _policy() != "always":
        for program in (*_on_path("redis-server"), *_on_path("valkey-server")):
            if await _major(program, PLAIN) >= OLDEST_REDIS:
                return program
    program = cache_folder() / "redis/bin/redis-server"
    return await _fetched(
        f"Redis {OLDEST_REDIS} or later", f"redis-server >={OLDEST_REDIS}", program, PLAIN, say
    )


async def find_caddy(say: Callable[[str], None]) -> Path:
    if _policy() != "always":
        for program in _on_path("caddy"):
            if await _version(program, PLAIN) >= OLDEST_CADDY:
                return program
    oldest, program = ".".join(map(str, OLDEST_CADDY)), cache_folder() / "caddy/bin/caddy"
    return await _fetched(f"Caddy {oldest} or later", f"caddy >={oldest}", program, PLAIN, say)


def _policy() -> str:
    policy = os.environ.get("T3HEX_FETCH_SERVERS") or "auto"
    if policy not in ("auto", "always", "never"):
        raise StartError(f"T3HEX_FETCH_SERVERS is {policy!r}. Set it to auto, always or never.")
    return policy


def _on_path(name: str) -> list[Path]:
    programs = (Path(folder, name).absolute() for folder in os.get_exec_path())
    return [program for program in programs if os.access(program, os.X_OK)]


def _installed_postgres() -> Iterator[Path]:
    programs = _on_path("postgres")
    for pattern in _POSTGRES_FOLDERS:
        programs += sorted(Path("/").glob(f"{pattern}/postgres"), reverse=True)
    for program in dict.fromkeys(program.resolve() for program in programs):
        if os.access(program.with_name("initdb"), os.X_OK):
            yield program


async def _major(program: Path, launch: LaunchOptions) -> int:
    return (await _version(program, launch))[0]


async def _version(program: Path, launch: LaunchOptions) -> tuple[int, int]:
    """Returns a program's major and minor version, or zeros if it doesn't run."""
    result = await run([str(program), "--version"], env=server_environment(), launch=launch)
    version = re.search(r"(?:\(PostgreSQL\) | v=|^v?)(\d+)\.?(\d*)", result.output, re.MULTILINE)
    return (int(version[1]), int(version[2] or 0)) if result.ok and version else (0, 0)


async def _cache_within_reach(launch: LaunchOptions, say: Callable[[str], None]) -> Path:
    cache = cache_folder()
    if launch.user is None:
        return cache
    # PostgreSQL finds its libraries by its own real path, so no descriptor or link can stand in for it.
    for folder in (cache, SYSTEM_CACHE):
        if await can_enter(next(each for each in (folder, *folder.parents) if each.exists()), launch):
            if folder != cache:
                say(f"PostgreSQL's account can't enter {cache}, so its programs are kept in {folder}")
            return folder
    raise StartError(
        f"PostgreSQL won't run as root, and its account, {launch.user.pw_name}, can't enter {cache}. "
        "Set T3HEX_CACHE to a folder that it can, or run t3hex as an ordinary user."
    )


async def _fetched(
    title: str, spec: str, program: Path, launch: LaunchOptions, say: Callable[[str], None]
) -> Path:
    prefix, name = program.parent.parent, title.split()[0]

    def relay(line: str) -> None:
        if line.startswith(fetch.PROGRESS):
            say(f"{name}: {line.removeprefix(fetch.PROGRESS)}")

    if not os.access(prefix / fetch.COMPLETE, os.F_OK):
        if _policy() == "never":
            raise StartError(
                f"{title} is not installed, and T3HEX_FETCH_SERVERS is never. Install it, or unset that."
            )
        say(f"Fetching {name} from conda-forge into {prefix}")
        result = await run([sys.executable, "-P", "-m", fetch.__name__, spec, str(prefix)], on_line=relay)
        if not result.ok:
            lines = [line for line in result.output.splitlines() if not line.startswith(fetch.PROGRESS)]
            cause = textwrap.shorten(" ".join(lines), 500) or "the download was interrupted"
            raise StartError(
                f"{title} could not be fetched from conda-forge: {cause}\n"
                f"Check the network and that {prefix.parent} (T3HEX_CACHE) is writable, or install it."
            )
    if not await _major(program, launch):
        raise StartError(f"The fetched {program} doesn't run. Delete {prefix} to fetch it again.")
    return program
