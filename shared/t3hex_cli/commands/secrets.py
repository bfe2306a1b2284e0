"""`t3hex secrets`: every key, credential and password of a new deployment, in a file for each holder."""

import base64
import hashlib
import hmac
import json
from pathlib import Path
from secrets import token_bytes, token_hex
from urllib.parse import SplitResult, quote, urlsplit

import click

from t3hex_cli.launcher.folders import write_private
from t3hex_cli.output import say
from t3hex_runtime.callers import fingerprint

_SCHEMA_OWNERS = ("account", "game", "matchmaker", "rating")
_REDIS_USERS = ("bot", "clock", "game", "rating")
_CALLERS = ("bot", "clock", "game", "matchmaker", "rating")
_KEYS = {"account": ("TOKEN_KEYS",), "game": ("SEAL_KEYS", "DICE_KEYS")}
_OPERATOR_ROLES = {"operator": "operator", "audit": "operator.audit"}
# As the trial overlay and the Compose file name their own servers.
_OWN_POSTGRES = urlsplit("postgresql://postgres:5432/t3hex")
_OWN_REDIS = "redis://:{password}@redis:6379/0"
_ROLES_FILE = "roles.sql"
_SCRAM_ROUNDS = 4096

Variables = dict[str, str]


class _Url(click.ParamType[SplitResult]):
    name = "url"

    def __init__(self, *schemes: str) -> None:
        self._schemes = schemes

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> SplitResult:
        try:
            # Escaped, since Compose would act on a quote, a dollar or a hash in an env file.
            url = urlsplit(quote(value, safe="%/:@?&=[]+,"))
            if url.scheme in self._schemes and url.hostname and url.port != 0:
                return url
        except ValueError:
            pass
        raise click.BadParameter(f"It must be like {self._schemes[0]}://HOST:PORT/DATABASE.", ctx, param)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--postgres",
    type=_Url("postgresql", "postgres"),
    envvar="T3HEX_POSTGRES_URL",
    show_envvar=True,
    help="Your database. Each service's own role and password replace any in the URL.",
)
@click.option(
    "--redis",
    type=_Url("redis", "rediss"),
    envvar="T3HEX_REDIS_URL",
    show_envvar=True,
    help="Your Redis, with its password.",
)
def secrets(folder: Path, postgres: SplitResult | None, redis: SplitResult | None) -> None:
    """Write the secrets of a new deployment into FOLDER, for Kubernetes or Compose.

    With no URLs they suit the servers that the trial overlay and the Compose file start.
    """
    if folder.exists() and any(folder.iterdir()):
        raise click.UsageError(f"{folder} is not empty. Keys are never written over: name a new folder.")
    passwords = {service: token_hex(32) for service in _SCHEMA_OWNERS}
    holders = _variables_by_holder(passwords, postgres, redis)
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    write_private(folder / ".gitignore", "*\n")
    for holder, variables in holders.items():
        lines = (f"{name}={value}\n" for name, value in variables.items())
        write_private(folder / f"{holder}.env", "".join(lines))
    write_private(folder / "kustomization.yaml", _kustomization(holders))
    write_private(folder / _ROLES_FILE, _roles(passwords))
    # Compose mounts it for PostgreSQL's own account to read. It holds no password.
    (folder / _ROLES_FILE).chmod(0o644)
    say(f"Wrote the secrets to {folder}. Back it up apart from the database: the keys are nowhere else.")
    if postgres:
        say(f"Next, create the database roles: psql ADMIN_URL -f {folder / _ROLES_FILE}")


def _variables_by_holder(
    passwords: dict[str, str], postgres: SplitResult | None, redis: SplitResult | None
) -> dict[str, Variables]:
    holders: dict[str, Variables] = {name: {} for name in (*_SCHEMA_OWNERS, *_CALLERS, *_OPERATOR_ROLES)}
    redis_password = token_hex(32)
    if postgres is None:
        holders["postgres"] = {"POSTGRES_PASSWORD": token_hex(32)}
    if redis is None:
        holders["redis"] = {"REDISCLI_AUTH": redis_password}
    for service, password in passwords.items():
        holders[service]["T3HEX_POSTGRES_URL"] = _url_for(service, password, postgres or _OWN_POSTGRES)
    for service in _REDIS_USERS:
        url = redis.geturl() if redis else _OWN_REDIS.format(password=redis_password)
        holders[service]["T3HEX_REDIS_URL"] = url
    for service, kinds in _KEYS.items():
        holders[service] |= {f"T3HEX_{kind}": token_hex(32) for kind in kinds}
    trusted = []
    for holder in (*_CALLERS, *_OPERATOR_ROLES):
        setting = "T3HEX_CREDENTIAL" if holder in _CALLERS else "T3HEX_OPERATOR_CREDENTIAL"
        holders[holder][setting] = credential = token_hex(32)
        trusted.append(f"{_OPERATOR_ROLES.get(holder, holder)}:{fingerprint(credential)}")
    return holders | {"trusted": {"T3HEX_TRUSTED_CREDENTIALS": ",".join(trusted)}}


def _url_for(service: str, password: str, database: SplitResult) -> str:
    server = database.netloc.rpartition("@")[2]
    return database._replace(netloc=f"t3hex_{service}:{password}@{server}").geturl()


def _kustomization(holders: dict[str, Variables]) -> str:
    """A Secret for each holder but the operator, whose credential stays out of the cluster."""
    generators = [
        {"name": f"t3hex-{name}", "envs": [f"{name}.env"]} for name in holders if name != "operator"
    ]
    if "postgres" in holders:
        generators.append({"name": "t3hex-roles", "files": [_ROLES_FILE]})
    kustomization = {
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "namespace": "t3hex",
        "generatorOptions": {"disableNameSuffixHash": True},
        "secretGenerator": generators,
    }
    return json.dumps(kustomization, indent=2) + "\n"


def _roles(passwords: dict[str, str]) -> str:
    lines = [
        "-- Run once in t3hex's database, by its owner, who must be allowed to create roles.",
        "BEGIN;",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC;",
    ]
    for service, password in passwords.items():
        lines += [
            f"CREATE ROLE t3hex_{service} LOGIN PASSWORD '{_scram_verifier(password)}';",
            f"GRANT t3hex_{service} TO CURRENT_USER;",
            f"CREATE SCHEMA {service} AUTHORIZATION t3hex_{service};",
        ]
    return "\n".join([*lines, "COMMIT;\n"])


def _scram_verifier(password: str) -> str:
    """What PostgreSQL would store, so that the password itself can't reach its log."""
    salt = token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), salt, _SCRAM_ROUNDS)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    server_key = hmac.digest(salted, b"Server Key", "sha256")
    parts = (base64.b64encode(part).decode() for part in (salt, stored_key, server_key))
    return "SCRAM-SHA-256${}:{}${}:{}".format(_SCRAM_ROUNDS, *parts)
