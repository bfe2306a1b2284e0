"""The settings by which an operator adds public pools and rated boards."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, PlainValidator
from pydantic_settings import NoDecode

from t3hex.catalogue import PUBLISHED, Catalogue
from t3hex.refusals import Refusal, quoted
from t3hex.rules import T3
from t3hex.setups import Setup, asked_setup
from t3hex_runtime.settings import CommaList, ServiceSettings

_POOL = re.compile(r"([0-9]{1,6})/([0-9]{1,6})(?:/([0-9]{1,6}))?")


def _pool(text: str) -> Setup:
    if (match := _POOL.fullmatch(text)) is None:
        raise ValueError(f"{quoted(text)} must be SIZE/MINUTES or SIZE/MINUTES/MOVE_SECONDS, like 11/15")
    size, minutes, move_seconds = match.groups()
    return _offered(int(size), int(minutes), None if move_seconds is None else int(move_seconds))


def _size(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text):
        raise ValueError(f"{quoted(text)} must be a board's width, like 11")
    return _offered(int(text)).size


def _offered(size: int, minutes: int | None = None, move_seconds: int | None = None) -> Setup:
    try:
        return Setup.offered(asked_setup(T3, size, minutes, move_seconds), against_zen=False)
    except Refusal as refusal:
        raise ValueError(refusal.message.removesuffix(".")) from None


def _distinct(pools: list[Setup]) -> list[Setup]:
    named = {pool[:3] for pool in PUBLISHED.pools}
    for pool in pools:
        if pool[:3] in named:
            raise ValueError(f"{pool.size} × {pool.size} already has a pool with that bank")
        named.add(pool[:3])
    return pools


Pools = Annotated[
    list[Annotated[Setup, PlainValidator(_pool)]], NoDecode, CommaList, AfterValidator(_distinct)
]
Sizes = Annotated[list[Annotated[int, PlainValidator(_size)]], NoDecode, CommaList]


class CatalogueSettings(ServiceSettings):
    extra_pools: Pools = Field(default_factory=list)
    extra_rated_boards: Sizes = Field(default_factory=list)

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.extra_pools, self.extra_rated_boards)
