"""Tournaments played out in memory."""

from t3hex.tournaments import Crosstable, Ending, next_round


def field(format, players):
    return Crosstable(format, [f"p{seed:03}" for seed in range(1, players + 1)])


def after_round(table, winner_of=min, pairings=None):
    """Plays the next round. By default the better seed wins each game."""
    played = [
        each if each.ending else each._replace(ending=Ending.PLAYED, winner=winner_of(each.players))
        for each in pairings or next_round(table)
    ]
    return table._replace(pairings=[*table.pairings, *played])


def after_rounds(table, rounds, winner_of=min):
    for _ in range(rounds):
        table = after_round(table, winner_of)
    return table
