"""How many rounds a tournament has, and what the next one is."""

from t3hex.tournaments import knockout, round_robin, swiss
from t3hex.tournaments.crosstable import Crosstable, Ending, Format, Pairing

_PAIRERS = {Format.ROUND_ROBIN: round_robin.pair, Format.KNOCKOUT: knockout.pair, Format.SWISS: swiss.pair}


def rounds_needed(format: Format, players: int) -> int:
    """For a Swiss, it is one more than it takes to find a winner, unless everyone would have met by then."""
    halvings, all_meet = (players - 1).bit_length(), players - 1 + players % 2
    by_format = {
        Format.ROUND_ROBIN: all_meet,
        Format.KNOCKOUT: halvings,
        Format.SWISS: min(halvings + 1, all_meet),
    }
    return by_format[format]


def next_round(table: Crosstable) -> list[Pairing]:
    """Pairs the round after `table.round`, whose results must all be in. Those with no ending need a game."""
    pairings = _PAIRERS[table.format](table, table.round + 1)
    return [_without_withdrawn(pairing, table.withdrawn) for pairing in pairings]


def _without_withdrawn(pairing: Pairing, withdrawn: frozenset[str]) -> Pairing:
    if withdrawn.isdisjoint(pairing.players):
        return pairing
    if present := [player_id for player_id in pairing.players if player_id and player_id not in withdrawn]:
        return pairing._replace(ending=Ending.FORFEIT, winner=present[0])
    return pairing._replace(ending=Ending.NO_RESULT, winner="")
