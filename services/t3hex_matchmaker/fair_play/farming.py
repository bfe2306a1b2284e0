"""Whether a pairing is rated: each player may have five doubtful wins a day.

Nothing in a game shows that it was thrown, so a win is judged by who lost it. Only wins count against a player.
"""

from collections import Counter
from collections.abc import Sequence, Set
from typing import Literal, NamedTuple

Standing = Literal["unknown", "new", "established"]

DOUBTFUL_WINS_A_DAY = 5
OTHER_OPPONENTS = 2
_WINS_OVER_ONE_PLAYER = 3
# By the opponents' standing: how many wins a day are not doubtful at first, how many more with each loss, and at most.
# An honest player loses now and then. These are about the least that keep 95% of honest games rated.
_TRUSTED_WINS: dict[Standing, tuple[int, int, int]] = {
    "unknown": (0, 0, 0),
    "new": (0, 4, 8),
    "established": (5, 5, 20),
}

UNRATED = (
    "One of you has reached the day's limit on wins that could be farmed, such as those over newcomers or over the "
    "same opponent. So this game is unrated."
)


class Result(NamedTuple):
    opponent_id: str
    opponent_standing: Standing
    won: bool


class Record(NamedTuple):
    """A player's rated games. `today` is the last 24 hours, and `veteran` says whether any is older."""

    player_id: str
    today: Sequence[Result] = ()
    opponent_ids: Set[str] = frozenset()
    veteran: bool = False

    def standing_against(self, player_id: str) -> Standing:
        """An account that has hardly played anyone else may exist only to lose to this player."""
        if len(self.opponent_ids) - (player_id in self.opponent_ids) < OTHER_OPPONENTS:
            return "unknown"
        return "established" if self.veteran else "new"


def may_be_rated(one: Record, other: Record) -> bool:
    return may_win(one, other) and may_win(other, one)


def may_win(player: Record, opponent: Record) -> bool:
    win = Result(opponent.player_id, opponent.standing_against(player.player_id), won=True)
    return _doubtful_wins([*player.today, win]) <= max(DOUBTFUL_WINS_A_DAY, _doubtful_wins(player.today))


def _doubtful_wins(results: Sequence[Result]) -> int:
    """A player who is beaten again and again counts as unknown, for all of those games."""
    wins = [result for result in results if result.won]
    beaten = Counter(win.opponent_id for win in wins)
    standings = Counter(
        "unknown" if beaten[win.opponent_id] > _WINS_OVER_ONE_PLAYER else win.opponent_standing
        for win in wins
    )
    losses = len(results) - len(wins)
    return sum(
        max(0, standings[standing] - min(at_first + for_a_loss * losses, most))
        for standing, (at_first, for_a_loss, most) in _TRUSTED_WINS.items()
    )
