"""Who holds which key, credential and password."""

from secrets import token_hex
from urllib.parse import SplitResult, urlsplit

from t3hex_runtime.auth.callers import fingerprint

SCHEMA_OWNERS = ("account", "game", "matchmaker", "rating")
_REDIS_USERS = ("bot", "clock", "game", "rating")
_CALLERS = ("bot", "clock", "game", "matchmaker", "rating")
_KEYS = {"account": ("TOKEN_KEYS",), "game": ("SEAL_KEYS", "DICE_KEYS")}
_OPERATOR_ROLES = {"operator": "operator", "audit": "operator.audit"}
# As the trial overlay and the Compose file name their own servers.
_OWN_POSTGRES = urlsplit("postgresql://postgres:5432/t3hex")
_OWN_REDIS = "redis://:{password}@redis:6379/0"

Variables = dict[str, str]


def variables_by_holder(
    passwords: dict[str, str], postgres: SplitResult | None, redis: SplitResult | None
) -> dict[str, Variables]:
    holders: dict[str, Variables] = {name: {} for name in (*SCHEMA_OWNERS, *_CALLERS, *_OPERATOR_ROLES)}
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
