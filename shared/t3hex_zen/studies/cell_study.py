"""The analysis of every cell of a position of T-3 Hex, by the prover."""

from t3hex.analysis import Analysis
from t3hex.analysis.outlooks import LOST, WON
from t3hex.analysis.surveys import Connection
from t3hex_zen.encoding import mover
from t3hex_zen.prover import Line
from t3hex_zen.studies.carriers import connection_in
from t3hex_zen.studies.proof_study import outlook_of, stubborn_first
from t3hex_zen.tactics import wins_in_one


class CellStudy:
    """Gives half of the search to the best moves, and shares the rest among all that are not proven."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._wins = wins_in_one(line.position)
        self._sequels = {move: line.after(move) for move in line.cells if move not in self._wins}

    def advance(self) -> bool:
        self._line.advance()
        open_sequels = [sequel for sequel in self._sequels.values() if not sequel.is_proven]
        if not open_sequels:
            return False
        sequel = min(open_sequels, key=lambda sequel: sequel.effort)
        return sequel.advance() or sequel.is_proven

    def analysis(self) -> Analysis:
        line = self._line
        if line.is_lost:
            return Analysis(LOST, dict.fromkeys(stubborn_first(line), LOST))
        # Among wins, the one that needs the fewest cells is the easiest to follow.
        order = sorted(self._sequels, key=lambda move: len(self._sequels[move].winners_cells))
        moves = dict.fromkeys(self._wins, WON)
        moves |= {move: outlook_of(self._sequels[move]).opposite for move in order}
        if line.is_won:
            moves |= dict.fromkeys(line.proven_wins, WON)
        else:
            moves |= dict.fromkeys(line.proven_losses, LOST)
        return Analysis(max(moves.values()), moves)

    def connections(self) -> dict[str, Connection]:
        """The winner's connection after each move that has a proof of its own."""
        position = self._line.position
        chains = {move: Connection(mover(position), position.play(move).chain, ()) for move in self._wins}
        return chains | {move: connection_in(each) for move, each in self._sequels.items() if each.is_proven}

    def connection(self) -> Connection | None:
        return connection_in(self._line) if self._line.is_proven else None
