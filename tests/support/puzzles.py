"""The puzzles that the project ships."""

from functools import cache

from t3hex_bot.puzzles import Puzzles


@cache
def shipped():
    puzzles = Puzzles()
    return [puzzles.numbered(number + 1) for number in range(len(puzzles))]
