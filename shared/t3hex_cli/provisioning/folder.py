"""The folder of secrets: a file for each holder, and what kubectl and psql need to install them."""

import json
from pathlib import Path
from secrets import token_hex
from urllib.parse import SplitResult

from t3hex.private_files import write_private
from t3hex_cli.provisioning.holders import SCHEMA_OWNERS, Variables, variables_by_holder
from t3hex_cli.provisioning.roles import roles_script

ROLES_FILE = "roles.sql"


def write_folder(folder: Path, postgres: SplitResult | None, redis: SplitResult | None) -> None:
    """A server with no URL is the one that the trial overlay and the Compose file start."""
    passwords = {service: token_hex(32) for service in SCHEMA_OWNERS}
    holders = variables_by_holder(passwords, postgres, redis)
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    write_private(folder / ".gitignore", "*\n")
    for holder, variables in holders.items():
        lines = (f"{name}={value}\n" for name, value in variables.items())
        write_private(folder / f"{holder}.env", "".join(lines))
    write_private(folder / "kustomization.yaml", _kustomization(holders))
    write_private(folder / ROLES_FILE, roles_script(passwords))
    # Compose mounts it for PostgreSQL's own account to read. It holds no password.
    (folder / ROLES_FILE).chmod(0o644)


def _kustomization(holders: dict[str, Variables]) -> str:
    """A Secret for each holder but the operator, whose credential stays out of the cluster."""
    generators = [
        {"name": f"t3hex-{name}", "envs": [f"{name}.env"]} for name in holders if name != "operator"
    ]
    if "postgres" in holders:
        generators.append({"name": "t3hex-roles", "files": [ROLES_FILE]})
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "namespace": "t3hex",
        "generatorOptions": {"disableNameSuffixHash": True},
        "secretGenerator": generators,
    }
    return json.dumps(kustomization, indent=2) + "\n"
