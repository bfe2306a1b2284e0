"""Tournaments as values: who meets whom next, and who stands where. Nothing here reads a clock or does I/O."""

from t3hex.tournaments.crosstable import Crosstable, Ending, Format, Pairing
from t3hex.tournaments.rounds import next_round, rounds_needed
from t3hex.tournaments.standings import Standing, standings

__all__ = [
    "Crosstable",
    "Ending",
    "Format",
    "Pairing",
    "Standing",
    "next_round",
    "rounds_needed",
    "standings",
]
