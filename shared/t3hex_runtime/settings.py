"""Settings, read from `T3HEX_*` environment variables and checked before anything starts."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, TypeVar
from urllib.parse import SplitResult, urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    PositiveInt,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from t3hex.client.rpc.transport import split_address
from t3hex.refusals import Refusal
from t3hex_runtime.errors import StartError
from t3hex_runtime.services import WITH_CREDENTIAL

PREFIX = "T3HEX_"


def _key(text: str) -> bytes:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise ValueError("it must be 64 hexadecimal digits")
    return bytes.fromhex(text)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _address(text: str) -> str:
    try:
        for part in text.split(","):
            split_address(part)
    except Refusal:
        raise ValueError("it must be HOST:PORT") from None
    return text


def servers_in(url: SplitResult) -> list[SplitResult]:
    """Returns the servers in a URL. A PostgreSQL URL may name several, separated by commas."""
    return [urlsplit(f"//{server}") for server in url.netloc.rpartition("@")[2].split(",")]


def _url(*schemes: str) -> Callable[[str], str]:
    """Makes a URL validator. It hides the parser's own error, which may quote part of a password."""

    def check(text: str) -> str:
        with suppress(ValueError):
            url = urlsplit(text)
            ports = [server.port for server in servers_in(url)]
            if url.scheme in schemes and 0 not in ports and "@" not in url.path + url.fragment:
                return text
        raise ValueError(
            f"it must be like {schemes[0]}://USER:PASSWORD@HOST:PORT/..., with any password %-encoded"
        )

    return check


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2] + parts.path


CommaList = BeforeValidator(lambda value: _items(value) if isinstance(value, str) else value)
Key = Annotated[bytes, BeforeValidator(_key)]
Keys = Annotated[list[Key], NoDecode, CommaList]
Address = Annotated[str, AfterValidator(_address)]
PostgresUrl = Annotated[str, AfterValidator(_url("postgresql", "postgres"))]
RedisUrl = Annotated[str, AfterValidator(_url("redis", "rediss", "unix"))]
HttpUrl = Annotated[str, AfterValidator(_url("http", "https"))]
Seconds = Annotated[float, Field(ge=0.001, le=86_400)]
OwnKeys = Annotated[Keys, Field(min_length=1)]
_TRUSTED = rf"^(operator(\.[A-Za-z0-9_-]+)?|{'|'.join(WITH_CREDENTIAL)}):[0-9a-f]{{64}}$"
TrustedCredential = Annotated[str, Field(pattern=_TRUSTED)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)


class ServiceSettings(Settings):
    """The settings that every service has. docs/operations.md describes each."""

    is_gateway: ClassVar[bool] = False

    listen: Address
    health_listen: Address | None = None
    metrics_listen: Address | None = None
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    trusted_credentials: Annotated[list[TrustedCredential], NoDecode, CommaList] = Field(default_factory=list)
    otlp_endpoint: HttpUrl | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    stall_seconds: Seconds = 10
    calls_per_second: PositiveInt = 300
    calls_at_once: PositiveInt = 512
    streams_per_player: PositiveInt = 50
    new_games_per_hour: PositiveInt = 5_000
    proxy_hops: Annotated[int, Field(ge=0)] = 1
    request_seconds: Seconds = 10
    connections: PositiveInt = 20_000
    connections_per_address: PositiveInt | None = None
    calls_per_address: PositiveInt = 4_000

    @property
    def connections_on_all_ports(self) -> int:
        return self.connections

    @property
    def proxies_before_gateway(self) -> int:
        return max(0, self.proxy_hops - 1)


class PostgresSettings(ServiceSettings):
    postgres_url: PostgresUrl
    postgres_connections: Annotated[int, Field(ge=2, le=1000)] = 8
    postgres_folder: DirectoryPath | None = None
    postgres_disk_gb: Annotated[float, Field(gt=0)] | None = None
    disk_reserve_mb: Annotated[int, Field(ge=0)] = 500


class KeyringSettings(PostgresSettings):
    key_notice_seconds: Annotated[float, Field(ge=3, le=86_400)] = 15


class RedisSettings(ServiceSettings):
    redis_url: RedisUrl
    redis_cluster: bool = False
    redis_prefix: Annotated[str, Field(pattern=r"^[\w.:-]+$")] = "t3hex"
    redis_partitions: Annotated[int, Field(ge=1, le=256)] = 1


class CallerSettings(ServiceSettings):
    """What a service needs to call another."""

    credential: Annotated[str, Field(pattern=r"^[!-~]{32,}$")]


class GameCallerSettings(CallerSettings):
    game_address: Address


class PlayerFacingSettings(CallerSettings):
    """What a service needs to check players' tokens."""

    account_address: Address


S = TypeVar("S", bound=Settings)


def read_settings(kind: type[S], **given: Any) -> S:
    """Reads and validates settings. An error names a bad setting but not its value, which may be a secret."""
    try:
        return kind(**given)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = PREFIX + str(fault["loc"][0]).upper()
            cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            faults.append(
                f"{name} must be set." if fault["type"] == "missing" else f"{name} is wrong: {cause}."
            )
        raise StartError(" ".join(faults)) from None
