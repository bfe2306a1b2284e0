"""Pairs a Swiss round as a cheapest perfect matching. Each kind of cost outweighs any sum of those below it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from t3hex.tournaments.crosstable import Crosstable, Pairing
from t3hex.tournaments.sides import ABSOLUTE, seated, side_due

_REPEAT = 2**90  # Two players meet again, or one who has had an unplayed point gets the bye.
_LOPSIDED = 2**75  # A player gets one side three times running, or three times more than the other.
_SCORE_GAP = 2**50
_SIDE_NOT_DUE = 2**35
_DEAREST = 2**100


class _Player(NamedTuple):
    player_id: str
    points: int
    side_due: int
    opponents: frozenset[str]
    unplayed_points: int


def pair(table: Crosstable, round: int) -> Iterator[Pairing]:
    players = [
        _player(player_id, history)
        for player_id, history in table.histories().items()
        if player_id not in table.withdrawn
    ]
    players.sort(key=lambda player: -player.points)
    ids, due = [each.player_id for each in players], {each.player_id: each.side_due for each in players}
    pairs = _cheapest_matching(len(players) + len(players) % 2, _costs(players))
    for board, (higher, lower) in enumerate(each for each in pairs if each[1] < len(players)):
        yield Pairing(round, seated(ids[higher], ids[lower], due, board))
    yield from (Pairing.bye(round, ids[higher]) for higher, lower in pairs if lower == len(players))


def _player(player_id: str, history: Sequence[Pairing]) -> _Player:
    wins = [each for each in history if each.scorer == player_id]
    opponents = frozenset(each.opponent_of(player_id) for each in history)
    unplayed = sum(not each.contested for each in wins)
    return _Player(player_id, len(wins), side_due(player_id, history), opponents, unplayed)


def _costs(players: Sequence[_Player]) -> Iterator[tuple[int, int, int]]:
    """The cost of each possible pair, by their ranks. The rank after the last stands for the bye."""
    group_sizes = Counter(player.points for player in players)
    for (high, one), (low, other) in combinations(enumerate(players), 2):
        # Within a score group, the top half meets the bottom half. Between groups, neighbours meet.
        gap = one.points - other.points
        cost = gap * gap * _SCORE_GAP + (low - high - (0 if gap else group_sizes[one.points] // 2)) ** 2
        if one.side_due * other.side_due > 0:
            denied = min(abs(one.side_due), abs(other.side_due))
            cost += _LOPSIDED if denied == ABSOLUTE else denied * _SIDE_NOT_DUE
        yield high, low, cost + _REPEAT * (other.player_id in one.opponents)
    if (bye := len(players)) % 2:
        for rank, player in enumerate(players):
            gap = player.points - players[-1].points + 1
            yield rank, bye, player.unplayed_points * _REPEAT + gap * gap * _SCORE_GAP + (bye - rank) * bye**2


def _cheapest_matching(size: int, costs: Iterable[tuple[int, int, int]]) -> list[tuple[int, int]]:
    import rustworkx  # It loads numpy, which nothing else in the library needs.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from([(one, other, _DEAREST - cost) for one, other, cost in costs])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)
