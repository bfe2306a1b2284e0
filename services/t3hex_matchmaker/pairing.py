"""Who plays whom: the closest ratings first, within a range that widens with the wait."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations
from typing import NamedTuple

from t3hex.ids import derive_id
from t3hex_matchmaker.seeks import Seek

_FIRST_RANGE = 15
_WIDENING_PER_SECOND = 3
_ANYONE_AFTER_SECONDS = 4
_MOST_ON_TRIAL = 3


class Pair(NamedTuple):
    gap: int
    since: float
    pool: str
    first: Seek
    second: Seek

    @property
    def match_id(self) -> str:
        """The id that the game's id derives from. All rematches of one game share it, and so make one game."""
        if self.first.rematch_of:
            return derive_id("rematch", self.first.rematch_of)
        return derive_id("pair", *sorted([self.first.seek_id, self.second.seek_id]))

    def in_range_at(self, time: float) -> bool:
        wait = time - self.since
        return wait >= _ANYONE_AFTER_SECONDS or self.gap <= _FIRST_RANGE * _WIDENING_PER_SECOND**wait

    @property
    def both_present(self) -> bool:
        """Whether both leases have been renewed since the pair became possible.

        A dead replica's lease stays valid for a moment, but is never renewed.
        """
        seen = min(self.first.seen_time, self.second.seen_time)
        return seen >= max(self.first.create_time, self.second.create_time) and self.in_range_at(seen)


def on_trial(own: Seek, other: Seek) -> bool:
    """Whether a player who may never move is paired with one who is not a newcomer at the same address."""
    return own.open_to_pools and own.newcomer and not (other.newcomer and other.address == own.address)


def pair_up(seeks: Iterable[Seek], now: float, trials: Counter[str] | None = None) -> list[Pair]:
    """Pairs seeks, each at most once. A closer pair that awaits a lease renewal still reserves its seeks.

    `trials` counts each address's newcomers who are on trial, and is kept up to date. At the limit, that address's
    other newcomers meet only each other.
    """
    taken: set[str] = set()
    pairs = []
    full = {address for address, count in (trials or {}).items() if count >= _MOST_ON_TRIAL}
    for pair in sorted(_neighbours(seeks, full), key=lambda pair: (pair.gap, pair.since, pair.pool)):
        players = {pair.first.player_id, pair.second.player_id}
        if len(players) == 2 and taken.isdisjoint(players) and pair.in_range_at(now):
            if trials is not None:
                tried = [
                    own.address
                    for own, other in permutations((pair.first, pair.second))
                    if on_trial(own, other)
                ]
                if any(trials[address] >= _MOST_ON_TRIAL for address in tried):
                    continue
                trials.update(tried)
            taken |= players
            pairs.append(pair)
    return [pair for pair in pairs if pair.both_present]


def _neighbours(seeks: Iterable[Seek], full: set[str]) -> Iterator[Pair]:
    lines = defaultdict(list)
    for seek in seeks:
        apart = seek.address if seek.open_to_pools and seek.newcomer and seek.address in full else None
        for pool, rating in zip(seek.pools, seek.ratings, strict=True):
            lines[pool, seek.rematch_of, apart].append((rating, seek.create_time, seek))
    for (pool, *_), line in lines.items():
        for (low, first_since, first), (high, second_since, second) in pairwise(sorted(line)):
            yield Pair(high - low, min(first_since, second_since), pool, first, second)
