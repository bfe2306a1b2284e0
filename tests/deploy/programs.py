"""The programs that check a deployment, fetched on first use."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from t3hex_cli.launcher.embedded import fetch
from t3hex_cli.launcher.folders import cache_folder
from tests.support.games import REPOSITORY

DEPLOY = REPOSITORY / "deploy"
VENV_PROGRAMS = Path(sys.executable).parent

_PACKAGES = {
    "docker-compose": "docker-compose >=2.30",
    "traefik": "traefik >=3.5",
    "go": "go-nocgo >=1.22",
    "etcd": "etcd >=3.4",
    "kube-apiserver": "kubernetes-server 1.34.*",
    "kubectl": "kubernetes-client 1.34.*",
}


def run(*argv, check=True, **options):
    result = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    assert not (check and result.returncode), result.stdout + result.stderr
    return result


@cache
def from_conda(name):
    prefix = cache_folder() / _PACKAGES[name].split()[0]
    if not (prefix / fetch.COMPLETE).exists():
        run(sys.executable, "-P", "-m", fetch.__name__, _PACKAGES[name], prefix)
    return str(prefix / "bin" / name)


@cache
def promtool():
    """conda-forge's Prometheus lacks it, so it is taken out of Debian's package, which needs no root."""
    if installed := shutil.which("promtool"):
        return installed
    program = cache_folder() / "promtool"
    if not program.exists():
        assert shutil.which("apt-get"), "Install Prometheus, so that promtool is on the PATH."
        program.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=program.parent) as name:
            folder = Path(name)
            (folder / "lists/partial").mkdir(parents=True)
            apt = ["apt-get", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}"]
            run(*apt, "update")
            # Newer releases have split it off.
            if run(*apt, "download", "promtool", cwd=folder, check=False).returncode:
                run(*apt, "download", "prometheus", cwd=folder)
            run("dpkg-deb", "--extract", *folder.glob("*.deb"), folder / "files")
            (folder / "files/usr/bin/promtool").replace(program)
    return str(program)


def kubectl(*arguments, kubeconfig=os.devnull, **options):
    """Runs kubectl without the user's own configuration, which may name a real cluster."""
    return run(from_conda("kubectl"), f"--kubeconfig={kubeconfig}", *arguments, **options)
