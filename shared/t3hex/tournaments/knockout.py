"""Pairs a knockout on a seeded bracket, whose empty places are byes for the top seeds."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from t3hex.tournaments.crosstable import Crosstable, Pairing
from t3hex.tournaments.sides import seated, side_due


def rounds_survived(player_id: str, history: Sequence[Pairing]) -> int:
    """A win that is voided ends the run, even if later rounds have been played."""
    return len(list(takewhile(lambda pairing: pairing.scorer == player_id, history)))


def eliminated(table: Crosstable) -> set[str]:
    return {
        player_id
        for player_id, history in table.histories().items()
        if any(each.ending and each.scorer != player_id for each in history)
    }


def pair(table: Crosstable, round: int) -> Iterator[Pairing]:
    histories, bracket, width = table.histories(), _bracket(len(table.seeds)), 2**round
    survivors = {
        seed: player_id
        for seed, player_id in enumerate(table.seeds)
        if rounds_survived(player_id, histories[player_id]) == round - 1
    }
    due = {player_id: side_due(player_id, histories[player_id]) for player_id in survivors.values()}
    for board, start in enumerate(range(0, len(bracket), width)):
        match [survivors[seed] for seed in sorted(bracket[start : start + width]) if seed in survivors]:
            case [higher, lower]:
                yield Pairing(round, seated(higher, lower, due, board))
            case [alone]:
                yield Pairing.bye(round, alone)


def _bracket(players: int) -> list[int]:
    """The seeds, counted from 0, in an order that keeps the best apart for longest."""
    order = [0]
    while len(order) < players:
        order = [seed for each in order for seed in (each, 2 * len(order) - 1 - each)]
    return order
