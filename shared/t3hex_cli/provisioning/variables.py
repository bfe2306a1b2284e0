"""Generates the variables of each env file: keys, credentials and passwords."""

from secrets import token_hex
from urllib.parse import SplitResult, urlsplit

from t3hex_runtime.auth.callers import fingerprint
from t3hex_runtime.services import SERVICES, WITH_CREDENTIAL

POSTGRES_URL, REDIS_URL = "T3HEX_POSTGRES_URL", "T3HEX_REDIS_URL"
CREDENTIAL, TRUSTED = "T3HEX_CREDENTIAL", "T3HEX_TRUSTED_CREDENTIALS"

Variables = dict[str, str]


def variables_by_file(postgres: SplitResult | None, redis: SplitResult | None) -> dict[str, Variables]:
    """A server with no URL is the one that the trial overlay and the Compose file start."""
    files: dict[str, Variables] = {}
    if postgres is None:
        files["postgres"] = {"POSTGRES_PASSWORD": token_hex(32)}
        postgres = urlsplit("postgresql://postgres:5432/t3hex")
    if redis is None:
        files["redis"] = {"REDISCLI_AUTH": (password := token_hex(32))}
        redis = urlsplit(f"redis://:{password}@redis:6379/0")
    files |= {name: service_variables(name, postgres, redis) for name in SERVICES}
    credentials = {name: files[name][CREDENTIAL] for name in WITH_CREDENTIAL}
    for name, role in (("operator", "operator"), ("audit", "operator.audit")):
        credentials[role] = token_hex(32)
        files[name] = {"T3HEX_OPERATOR_CREDENTIAL": credentials[role]}
    trusted = (f"{role}:{fingerprint(credential)}" for role, credential in credentials.items())
    return files | {"trusted": {TRUSTED: ",".join(trusted)}}


def service_variables(name: str, postgres: SplitResult, redis: SplitResult) -> Variables:
    spec = SERVICES[name]
    variables = {f"T3HEX_{kind.upper()}_KEYS": token_hex(32) for kind in spec.keys}
    if spec.has_schema:
        server = postgres.netloc.rpartition("@")[2]
        variables[POSTGRES_URL] = postgres._replace(netloc=f"t3hex_{name}:{token_hex(32)}@{server}").geturl()
    if spec.uses_redis:
        variables[REDIS_URL] = redis.geturl()
    if name in WITH_CREDENTIAL:
        variables[CREDENTIAL] = token_hex(32)
    return variables
