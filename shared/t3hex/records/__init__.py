"""Game records as Hex players have them: SGF, links, move lists and diagrams."""

from t3hex.records.links import write_hexworld
from t3hex.records.lists.move_lists import write_moves
from t3hex.records.reading import read_records
from t3hex.records.record import Record
from t3hex.records.sgf import write_sgf
from t3hex.records.svg import draw_svg

__all__ = [
    "Record",
    "draw_svg",
    "read_records",
    "write_hexworld",
    "write_moves",
    "write_sgf",
]
