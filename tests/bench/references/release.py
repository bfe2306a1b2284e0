"""Release 1.0.0, taken from this repository's history into the user's cache folder."""

import io
import os
import subprocess
import tarfile

import platformdirs

from tests.support.games import REPOSITORY

COMMIT = "168d00e"
FOLDER = platformdirs.user_cache_path("t3hex") / "peers" / COMMIT


def python_path():
    """With it, this interpreter and its libraries run that release's services."""
    if not (done := FOLDER / "done").exists():
        archive = subprocess.check_output(["git", "archive", COMMIT, "shared", "services"], cwd=REPOSITORY)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(FOLDER)
        done.touch()
    return os.pathsep.join(str(FOLDER / root) for root in ("shared", "services"))
