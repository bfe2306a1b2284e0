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
    # That release finds its services by its entry points.
    (metadata := FOLDER / "shared" / "t3hex-1.0.0.dist-info").mkdir(exist_ok=True)
    (metadata / "METADATA").write_text("Name: t3hex\nVersion: 1.0.0\n")
    entries = (f"{each.name[6:]} = {each.name}.wiring:SERVICE" for each in FOLDER.glob("services/t3hex_*"))
    (metadata / "entry_points.txt").write_text("\n".join(["[t3hex.services]", *entries]))
    return os.pathsep.join(str(FOLDER / root) for root in ("shared", "services"))
