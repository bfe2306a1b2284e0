"""A match's score and its confidence interval."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from t3hex.rules import BySide, Side
from t3hex_cli.gtp.match import Played

_Z = NormalDist().inv_cdf(0.975)


class EngineStats(NamedTuple):
    """One engine's results in a match."""

    name: str
    wins_as: BySide[int]
    forfeits: int
    mean_seconds: float
    longest_seconds: float

    @property
    def wins(self) -> int:
        return sum(self.wins_as)


class Score(NamedTuple):
    games: int
    first: EngineStats
    second: EngineStats
    interval: tuple[float, float]
    """The 95% confidence interval of `share`."""

    @property
    def share(self) -> float:
        """The fraction of the games that the first engine won."""
        return self.first.wins / self.games


def score(games: Sequence[Played]) -> Score:
    """Scores a match of at least one game."""
    rounds = defaultdict(list)
    for game in games:
        rounds[game.fixture.round].append(game.first_won)
    return Score(
        len(games),
        _stats([(game, game.fixture.first_side) for game in games]),
        _stats([(game, game.fixture.first_side.other) for game in games]),
        interval(list(rounds.values())),
    )


def interval(rounds: Sequence[Sequence[bool]]) -> tuple[float, float]:
    """Wilson's interval, where the games of one round need not be independent.

    The effective sample size is the number of independent games that would give the variance between rounds:
    never more than there are games, nor fewer than there are rounds.
    """
    games = sum(map(len, rounds))
    share = sum(map(sum, rounds)) / games
    variance = sum((sum(wins) - share * len(wins)) ** 2 for wins in rounds) / games**2
    if share in (0, 1):
        count: float = len(rounds)
    else:
        count = max(len(rounds), min(games, share * (1 - share) / variance if variance else games))
    centre = share + _Z**2 / (2 * count)
    reach = _Z * sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    return max(0.0, (centre - reach) / scale), min(1.0, (centre + reach) / scale)


def _stats(played: list[tuple[Played, Side]]) -> EngineStats:
    seconds = [each for game, side in played for each in game.seconds[side]] or [0.0]
    won_as = [side for game, side in played if game.winner is side]
    game, side = played[0]
    return EngineStats(
        name=game.record.names[side],
        wins_as=(won_as.count(Side.TOP_BOTTOM), won_as.count(Side.LEFT_RIGHT)),
        forfeits=sum(bool(game.fault) and game.winner is not side for game, side in played),
        mean_seconds=fmean(seconds),
        longest_seconds=max(seconds),
    )
