"""Pairs a round robin by the circle method."""

from collections.abc import Iterator

from t3hex.tournaments.crosstable import Crosstable, Pairing


def pair(table: Crosstable, round: int) -> Iterator[Pairing]:
    """The players sit in a circle of odd size, which turns by one seat each round.

    Each meets the player across from them, and alternate seats join top and bottom. The player with nobody across
    meets the one left out of the circle, or has a bye if there is none.
    """
    players = table.seeds
    size = len(players) - 1 + len(players) % 2
    alone = players[round - 1]
    for distance in range(1, size // 2 + 1):
        ahead, behind = players[(round - 1 + distance) % size], players[(round - 1 - distance) % size]
        yield Pairing(round, (ahead, behind) if distance % 2 else (behind, ahead))
    if size == len(players):
        yield Pairing.bye(round, alone)
    else:
        yield Pairing(round, (alone, players[-1]) if round % 2 else (players[-1], alone))
