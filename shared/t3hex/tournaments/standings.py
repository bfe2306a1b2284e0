"""Ranks a tournament's players by their points, and then by the format's tie-breaks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from t3hex.tournaments.crosstable import Crosstable, Ending, Format, Pairing
from t3hex.tournaments.knockout import rounds_survived

Histories = Mapping[str, Sequence[Pairing]]

RANKED_BY = {
    Format.SWISS: ("points", "buchholz", "sonneborn_berger", "direct_encounter", "wins"),
    Format.ROUND_ROBIN: ("points", "direct_encounter", "sonneborn_berger", "wins"),
    Format.KNOCKOUT: ("points",),
}


class Standing(NamedTuple):
    """Players who are level on everything share a rank. `wins` and `losses` count only games that were played."""

    rank: int
    player_id: str
    points: int
    wins: int
    losses: int
    buchholz: int = 0
    sonneborn_berger: int = 0
    direct_encounter: int = 0


def standings(table: Crosstable) -> list[Standing]:
    """Best first, and in order of seed within a rank. A game with no result yet counts for nothing."""
    histories = table.histories()
    points = {player_id: _points(table.format, player_id, histories[player_id]) for player_id in histories}
    ties = [[_unranked(table, player_id, histories[player_id], points) for player_id in histories]]
    for measure in RANKED_BY[table.format]:
        if measure == "direct_encounter":
            ties = [_with_direct_encounters(tied, histories) for tied in ties]
        ties = [still_tied for tied in ties for still_tied in _split(tied, measure)]
    ranked: list[Standing] = []
    for tied in ties:
        ranked += [standing._replace(rank=len(ranked) + 1) for standing in tied]
    return ranked


def _points(format: Format, player_id: str, history: Sequence[Pairing]) -> int:
    """A round robin's bye is only a rest, since everyone has one."""
    if format is Format.KNOCKOUT:
        return rounds_survived(player_id, history)
    wins = [each for each in history if each.scorer == player_id]
    return sum(format is Format.SWISS or each.ending is not Ending.BYE for each in wins)


def _unranked(
    table: Crosstable, player_id: str, history: Sequence[Pairing], points: Mapping[str, int]
) -> Standing:
    own, wins = points[player_id], [each for each in history if each.scorer == player_id]
    contested = [each for each in history if each.contested]
    beaten = [each.opponent_of(player_id) for each in wins if each.contested]
    standing = Standing(0, player_id, own, len(beaten), len(contested) - len(beaten))
    if table.format is Format.ROUND_ROBIN:
        return standing._replace(
            sonneborn_berger=sum(points.get(each.opponent_of(player_id), 0) for each in wins)
        )
    if table.format is Format.SWISS:
        # A round without a game counts as one against an opponent with the player's own points.
        unplayed = table.round - len(contested) - sum(each.ending is None for each in history)
        return standing._replace(
            buchholz=sum(points[each.opponent_of(player_id)] for each in contested) + own * unplayed,
            sonneborn_berger=sum(points[opponent] for opponent in beaten) + own * (own - len(beaten)),
        )
    return standing


def _with_direct_encounters(tied: list[Standing], histories: Histories) -> list[Standing]:
    """Counts the wins among tied players, if every two of them have a result."""
    ids, counted = {standing.player_id for standing in tied}, []
    for standing in tied:
        own = standing.player_id
        among = [each for each in histories[own] if each.ending and each.opponent_of(own) in ids]
        if len({each.opponent_of(own) for each in among}) < len(ids) - 1:
            return tied
        counted.append(standing._replace(direct_encounter=sum(each.scorer == own for each in among)))
    return counted


def _split(tied: Iterable[Standing], measure: str) -> list[list[Standing]]:
    value = attrgetter(measure)
    return [list(level) for _, level in groupby(sorted(tied, key=value, reverse=True), value)]
