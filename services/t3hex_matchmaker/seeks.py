"""A seek, and the pools that it waits in."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from t3hex.catalogue import PUBLISHED
from t3hex.rules import variant_named
from t3hex.setups import Setup

_RATED = "/rated"


class Match(NamedTuple):
    match_id: str
    pool: str
    player_id: str
    opponent_id: str
    rated: bool
    unrated_reason: str
    rematch_of: str | None = None


class Seek(NamedTuple):
    """A request for a game: a challenge if it has a code, a rematch if it names a game, or else a pool seek.

    `invitee_id` is the only player who may take it up, if it names one. Times are seconds on the database's clock.
    """

    seek_id: str
    player_id: str
    pools: list[str]
    ratings: list[int]
    code: str | None = None
    rematch_of: str | None = None
    state: Literal["waiting", "matched", "cancelled", "replaced", "declined"] = "waiting"
    create_time: float = 0
    seen_time: float = 0
    match_id: str = ""
    match_pool: str = ""
    opponent_id: str = ""
    unrated_reason: str = ""
    address: str = ""
    invitee_id: str = ""
    decline_reason: int = 0
    newcomer: bool = False

    @property
    def open_to_pools(self) -> bool:
        return self.code is None and self.rematch_of is None

    @property
    def match(self) -> Match:
        """Only for a seek that is matched."""
        rated = self.open_to_pools and is_rated(self.match_pool) and not self.unrated_reason
        players = self.player_id, self.opponent_id
        return Match(self.match_id, self.match_pool, *players, rated, self.unrated_reason, self.rematch_of)

    def only_in(self, pools: Collection[str]) -> "Seek":
        ratings = {
            pool: rating for pool, rating in zip(self.pools, self.ratings, strict=True) if pool in pools
        }
        return self._replace(pools=list(ratings), ratings=list(ratings.values()))

    def asks_the_same(self, other: "Seek") -> bool:
        same_kind = (self.rematch_of, self.open_to_pools) == (other.rematch_of, other.open_to_pools)
        same_invitee = self.invitee_id == other.invitee_id or bool(self.rematch_of)
        return same_kind and same_invitee and self.pools == other.pools


def pool_of(setup: Setup, *, rated: bool = False) -> str:
    """Names a pool `variant/size/bank`, then any move limit, then `rated` if it is the operator who rates the board.

    So a seek's terms are settled when it is made, whatever the settings of the replica that pairs it.
    """
    name = "/".join(str(part) for part in (setup.variant.name, *setup[1:]) if part is not None)
    return name + _RATED if rated and not PUBLISHED.is_rated(setup) else name


def setup_of(pool: str) -> Setup:
    variant, *numbers = pool.removesuffix(_RATED).split("/")
    return Setup(variant_named(variant), *map(int, numbers))


def is_rated(pool: str) -> bool:
    return pool.endswith(_RATED) or PUBLISHED.is_rated(setup_of(pool))
