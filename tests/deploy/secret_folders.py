"""What `t3hex secrets` writes."""

from tests.deploy.programs import run
from tests.support.commands import T3HEX


def write_secrets(folder, *options):
    run(T3HEX, "secrets", folder, *options, env={})
    return folder


def variables(folder, name):
    return dict(line.split("=", 1) for line in (folder / f"{name}.env").read_text().splitlines())
