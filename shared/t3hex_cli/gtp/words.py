"""What GTP calls the sides and the moves that are not cells."""

from t3hex.records.referee import SWAPS
from t3hex.refusals import Reason, Refusal, quoted
from t3hex.rules import SWAP, Board, BySide, Side

COLOURS: BySide[str] = ("black", "white")
RESIGN = "resign"


def read_colour(word: str) -> Side:
    for side in Side:
        if word.lower() in (COLOURS[side], COLOURS[side][0]):
            return side
    raise Refusal(Reason.BAD_REQUEST, f"{quoted(word)} is not a colour. Give black or white.")


def read_move(board: Board, word: str) -> str:
    """A cell, or `swap` for any of its names."""
    return SWAP if word.lower() in SWAPS else board.read_move(word)
