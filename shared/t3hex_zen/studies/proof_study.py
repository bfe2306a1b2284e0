"""The analysis of a position of T-3 Hex, by the prover."""

from t3hex.analysis import Analysis, Outlook
from t3hex.analysis.outlooks import LOST, WON
from t3hex_zen.prover import Line, Prover
from t3hex_zen.tactics import wins_in_one

_LOOKED_AT = 3
"""With fewer descents, a move's value is little more than the network's guess."""


class ProofStudy:
    """Looks for the best move. Once a win is proven, and on an empty board, it looks at every move instead."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._wins = wins_in_one(line.position)
        self._sequels: dict[str, Line] = {}

    def advance(self) -> bool:
        line = self._line
        if line.is_lost:
            return False
        if any(line.position.pieces) and not line.is_won:
            return line.advance() or line.is_won
        if not self._sequels:
            self._sequels = {move: line.after(move) for move in line.cells if move not in self._wins}
        open_sequels = [sequel for sequel in self._sequels.values() if not sequel.is_proven]
        if not open_sequels:
            return False
        # Spend the most search on the likely wins.
        sequel = min(open_sequels, key=lambda sequel: sequel.effort * (0.1 + sequel.chance))
        return sequel.advance() or sequel.is_proven

    def analysis(self) -> Analysis:
        line = self._line
        if line.is_lost:
            return Analysis(LOST, dict.fromkeys(stubborn_first(line), LOST))
        moves = {move: outlook_of(sequel).opposite for move, sequel in self._sequels.items()}
        if line.is_won:
            moves = dict.fromkeys((*self._wins, *line.proven_wins), WON) | {
                move: value for move, value in moves.items() if move not in line.proven_wins
            }
        elif not moves:
            moves = self._estimates() | dict.fromkeys(line.proven_losses, LOST)
        return Analysis(max(moves.values()), moves)

    def _estimates(self) -> dict[str, Outlook]:
        """Estimates the searched moves, capped at the most visited one, whose value is the most reliable."""
        favourite, *rest = self._line.open_moves
        best = outlook_of(self._line.after(favourite)).opposite
        best = best if best != LOST else Outlook.estimate(0)
        tried = (move for move in rest if self._line.tries(move) >= _LOOKED_AT)
        return {favourite: best} | {
            move: min(best, outlook_of(self._line.after(move)).opposite) for move in tried
        }


def stubborn_first(lost: Line) -> list[str]:
    """The moves that look best or took longest to refute, and then those that stand in the winner's way."""
    # A lemma refutes the best moves with no search at all, so ask the network too, in a graph that has none.
    odds = Prover(capacity=2).line(lost.position).priors
    hardness = {move: odds.get(move, 0) + lost.tries(move) / lost.effort for move in lost.cells}
    live, needed = lost.carrier, lost.winners_cells
    return sorted(hardness, key=lambda move: (-hardness[move], move not in live, move not in needed))


def outlook_of(line: Line) -> Outlook:
    return Outlook(line.chance, True) if line.is_proven else Outlook.estimate(line.chance)
