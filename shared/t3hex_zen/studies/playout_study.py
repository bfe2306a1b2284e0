"""The analysis of a position of Dice Hex, by the search with playouts."""

from random import Random

from t3hex import Position
from t3hex.analysis import Analysis, Outlook
from t3hex.analysis.outlooks import LOST, WON
from t3hex_zen.encoding import model_of
from t3hex_zen.kernels.tree import ROOT, UNPROVEN
from t3hex_zen.search import BATCH, MOST_PLAYOUTS, Search
from t3hex_zen.tactics import wins_in_one

_LOOKED_AT = 0.02
"""With less than this share of the favourite's visits, a move's rate is mostly noise."""


class PlayoutStudy(Search):
    """Searches every legal move, and reports each one's win rate."""

    def __init__(self, position: Position, random: Random, *, every_move: bool = False) -> None:
        model = model_of(position.board, dice=True, closed_centre=True)
        super().__init__(position, position.legal_moves, model, random)
        self._wins = wins_in_one(position)
        self._least_share = 0 if every_move else _LOOKED_AT

    def advance(self) -> bool:
        """Runs one batch. Returns False once the root is proven or the playout limit is reached."""
        self.run(BATCH)
        return self._tree.branch_winner[ROOT, self._root.side] == UNPROVEN and self.playouts < MOST_PLAYOUTS

    def analysis(self) -> Analysis:
        if self._wins:
            return Analysis(WON, dict.fromkeys(self._wins, WON))
        tree, moves = self._tree, {}
        children = range(self._children.start, self._children.stop)
        open_children = [child for child in children if tree.winner[child] == UNPROVEN]
        favourite = max(open_children, key=lambda child: tree.visits[child], default=ROOT)
        for child in children:
            move = self._board.cells[int(tree.cell[child])]
            if tree.winner[child] != UNPROVEN:
                moves[move] = WON if tree.winner[child] == self._root.side else LOST
            elif tree.visits[child] >= self._least_share * tree.visits[favourite]:
                moves[move] = Outlook.estimate(min(self._rate(child), self._rate(favourite)))
        return Analysis(max(moves.values()), moves)

    def _rate(self, child: int) -> float:
        return float((self._tree.wins[child] + 1) / (self._tree.visits[child] + 2))
