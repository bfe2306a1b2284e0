"""The account that PostgreSQL runs under when the launcher is root, and what that account can reach."""

import os
import pwd
from contextlib import suppress
from pathlib import Path

from t3hex_cli.launcher.process import LaunchOptions, run
from t3hex_runtime.errors import StartError


async def owner_for(data: Path) -> pwd.struct_passwd | None:
    """Chooses the account to run PostgreSQL under, since it won't run as root. None unless this is root."""
    if os.geteuid() != 0:
        return None
    owner = _choose_account(data)
    try:
        await can_enter(Path("/"), LaunchOptions(user=owner))
    except OSError as error:
        raise StartError(
            f"PostgreSQL won't run as root, and this root may not become {owner.pw_name} ({error.strerror}). "
            "Run t3hex as an ordinary user."
        ) from error
    return owner


def _choose_account(data: Path) -> pwd.struct_passwd:
    with suppress(FileNotFoundError, KeyError):
        if uid := data.stat().st_uid:
            return pwd.getpwuid(uid)
    for name in ("t3hex", "postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise StartError("PostgreSQL won't run as root. Add an account named t3hex, or run as an ordinary user.")


async def can_enter(folder: Path, launch: LaunchOptions) -> bool:
    """Whether the process's user can enter the folder. It tries to, since file modes alone don't tell."""
    return (await run(["/bin/sh", "-c", 'cd "$0"', str(folder)], env={}, launch=launch)).ok


def hand_over(data: Path, owner: pwd.struct_passwd) -> None:
    if data.stat().st_uid != owner.pw_uid:
        # The folder goes last, so that an interrupted handover is done again.
        for path in (*data.rglob("*"), data.resolve()):
            os.chown(path, owner.pw_uid, owner.pw_gid, follow_symlinks=False)
