"""The one list of services. tests/deploy/test_service_list.py names every file that disagrees with it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from t3hex_runtime.process import Service


class ServiceSpec(NamedTuple):
    protos: tuple[str, ...]  # The files in proto/t3hex/v1 whose gRPC services the gateway routes to it.
    calls: tuple[str, ...] = ()  # The services that it calls.
    has_schema: bool = False  # It owns the PostgreSQL schema of its own name.
    uses_redis: bool = False
    consumes: bool = False  # It reads an event stream, and so can have dead letters.
    keys: tuple[str, ...] = ()  # The kinds of secret key that it holds, each in T3HEX_<KIND>_KEYS.
    stops_last: bool = False  # The others still need it while they finish their calls.


BACKENDS = {
    "bot": ServiceSpec(("bot",), calls=("account", "game"), uses_redis=True, consumes=True),
    "clock": ServiceSpec(("clock", "clock_admin"), calls=("account", "game"), uses_redis=True, consumes=True),
    "matchmaker": ServiceSpec(("matchmaker",), calls=("account", "game", "rating"), has_schema=True),
    "rating": ServiceSpec(
        ("rating", "rating_admin"), calls=("account", "game"), has_schema=True, uses_redis=True, consumes=True
    ),
    "tournament": ServiceSpec(("tournament",), calls=("account", "game", "rating"), has_schema=True),
    "account": ServiceSpec(("account", "account_admin"), has_schema=True, keys=("token",), stops_last=True),
    "game": ServiceSpec(
        ("game", "game_admin", "ledger", "report", "site"),
        calls=("account",),
        has_schema=True,
        uses_redis=True,
        keys=("seal", "dice"),
        stops_last=True,
    ),
}
SERVICES = {"gateway": ServiceSpec(protos=(), calls=tuple(sorted(BACKENDS))), **BACKENDS}

WITH_CREDENTIAL = sorted(name for name, spec in SERVICES.items() if spec.calls)
CONSUMERS = sorted(name for name, spec in BACKENDS.items() if spec.consumes)
KEY_OWNERS = {kind: name for name, spec in BACKENDS.items() for kind in spec.keys}


def service_named(name: str) -> "Service[Any]":
    """Loads a service by its name, so that nothing in shared/ depends on one."""
    service: Service[Any] = import_module(f"t3hex_{name}.wiring").SERVICE
    return service
