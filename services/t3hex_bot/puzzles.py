"""The puzzles that `t3hex mine-puzzles` found, the easiest first."""

from importlib.resources import files

from t3hex.analysis.puzzles import Puzzle, read_puzzle
from t3hex.refusals import Reason, Refusal


class Puzzles:
    def __init__(self) -> None:
        self._lines = files(__package__).joinpath("puzzles.jsonl").read_text().splitlines()

    def __len__(self) -> int:
        return len(self._lines)

    def numbered(self, number: int) -> Puzzle:
        if not 1 <= number <= len(self):
            raise Refusal(Reason.PUZZLE_NOT_FOUND, f"The puzzles are numbered from 1 to {len(self)}.")
        return read_puzzle(self._lines[number - 1])
