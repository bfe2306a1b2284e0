"""Writes the folder of secrets: the env files, and what kubectl and psql need to install them."""

import json
import re
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from t3hex.private_files import write_private
from t3hex_cli.provisioning import variables as env
from t3hex_cli.provisioning.roles import roles_script
from t3hex_runtime.auth.callers import fingerprint
from t3hex_runtime.services import SERVICES

ROLES_FILE = "roles.sql"
_KUSTOMIZATION = "kustomization.yaml"


def write_folder(folder: Path, postgres: SplitResult | None, redis: SplitResult | None) -> None:
    files = env.variables_by_file(postgres, redis)
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    write_private(folder / ".gitignore", "*\n")
    for name, variables in files.items():
        _write_env(folder / f"{name}.env", variables)
    _write_roles(folder / ROLES_FILE, roles_script(files))
    # The operator's credential stays out of the cluster.
    generators = [_generator(name) for name in files if name != "operator"]
    if postgres is None:
        generators.append({"name": "t3hex-roles", "files": [ROLES_FILE]})
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "namespace": "t3hex",
        "generatorOptions": {"disableNameSuffixHash": True},
        "secretGenerator": generators,
    }
    write_private(folder / _KUSTOMIZATION, json.dumps(kustomization, indent=2) + "\n")


def add_new_services(folder: Path, postgres: SplitResult | None, redis: SplitResult | None) -> list[str]:
    """Adds the services that the kustomization does not list, and returns their names. A damaged folder gets none.

    No existing secret changes. The kustomization is written last, so running again finishes an interrupted run.
    """
    try:
        kustomization = json.loads((folder / _KUSTOMIZATION).read_bytes())
        listed = [file for each in kustomization["secretGenerator"] for file in each.get("envs", ())]
        known = {name: value for file in listed for name, value in _read_env(folder / file).items()}
        postgres, redis = (
            postgres or urlsplit(known[env.POSTGRES_URL]),
            redis or urlsplit(known[env.REDIS_URL]),
        )
        trusted, roles = _read_env(folder / "trusted.env")[env.TRUSTED], (folder / ROLES_FILE).read_text()
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return []
    new = [name for name in SERVICES if f"{name}.env" not in listed]
    for name in new:
        if not (file := folder / f"{name}.env").exists():
            _write_env(file, env.service_variables(name, postgres, redis))
        variables = _read_env(file)
        if env.CREDENTIAL in variables and (digest := fingerprint(variables[env.CREDENTIAL])) not in trusted:
            text = (folder / "trusted.env").read_text()
            text = re.sub(rf"(?m)^{env.TRUSTED}=['\"]?", rf"\g<0>{name}:{digest},", text)
            write_private(folder / "trusted.env", text)
        if env.POSTGRES_URL in variables and f"CREATE ROLE t3hex_{name} " not in roles:
            _write_roles(folder / f"roles-{name}.sql", script := roles_script({name: variables}))
            _write_roles(folder / ROLES_FILE, roles := roles + script)
        kustomization["secretGenerator"].append(_generator(name))
        write_private(folder / _KUSTOMIZATION, json.dumps(kustomization, indent=2) + "\n")
    return new


def _generator(name: str) -> dict[str, object]:
    return {"name": f"t3hex-{name}", "envs": [f"{name}.env"]}


def _read_env(file: Path) -> env.Variables:
    return dict(line.partition("=")[::2] for line in file.read_text().splitlines())


def _write_env(file: Path, variables: env.Variables) -> None:
    write_private(file, "".join(f"{name}={value}\n" for name, value in variables.items()))


def _write_roles(file: Path, script: str) -> None:
    write_private(file, script)
    if "PASSWORD 'SCRAM" in script:
        file.chmod(0o644)  # It holds only hashes, and Compose mounts it for PostgreSQL's own account to read.
