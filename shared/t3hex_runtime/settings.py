"""Settings, read from `T3HEX_*` environment variables and checked before anything starts."""

import re
from collections.abc import Callable
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from t3hex.client.transport import split_address
from t3hex.refusals import Refusal
from t3hex_runtime.errors import StartError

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


def _url(*schemes: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if urlsplit(text).scheme not in schemes:
            raise ValueError(f"it must be a URL that starts with {schemes[0]}://")
        return text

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
Seconds = Annotated[float, Field(ge=0.001, le=86_400)]
TrustedCredential = Annotated[str, Field(pattern=r"^(operator|bot|clock|matchmaker|rating):[0-9a-f]{64}$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)


class ServiceSettings(Settings):
    """What every service has."""

    listen: Address
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    stall_seconds: Seconds = 10


class GuardSettings(ServiceSettings):
    """How a service recognises its callers."""

    token_public_keys: Annotated[Keys, Field(min_length=1)]
    trusted_credentials: Annotated[list[TrustedCredential], NoDecode, CommaList] = Field(default_factory=list)


class PostgresSettings(ServiceSettings):
    postgres_url: PostgresUrl
    postgres_connections: Annotated[int, Field(ge=2, le=1000)] = 8


class RedisSettings(ServiceSettings):
    redis_url: RedisUrl


class GameCallerSettings(ServiceSettings):
    """What a service needs to call `game`."""

    game_address: Address
    credential: Annotated[str, Field(pattern=r"^[!-~]{32,}$")]


S = TypeVar("S", bound=Settings)


def read_settings(kind: type[S]) -> S:
    """The message for a bad setting names it but does not repeat its value, which may be a secret."""
    try:
        return kind()
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            name = PREFIX + str(fault["loc"][0]).upper()
            cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            faults.append(
                f"{name} must be set." if fault["type"] == "missing" else f"{name} is wrong: {cause}."
            )
        raise StartError(" ".join(faults)) from None
