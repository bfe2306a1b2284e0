"""Predicts the answer of a good player who proves nothing. The weights are fitted to MoHex's answers."""

from math import sqrt
from random import Random

from t3hex_zen.encoding import model_of
from t3hex_zen.prover import Line
from t3hex_zen.search import BATCH, Search
from t3hex_zen.tactics import beside_or_bridged, blocks, living_moves

_TREE_NODES = 1 << 14
_ALWAYS_POSSIBLE = 0.003
_BESIDE, _BRIDGED = 7.5, 4.5
"""How many times likelier an answer is for lying so close to the last move."""
_TRUST_IN_PLAYOUTS = 0.35


class Opponent:
    """Judges by the network's priors and by playouts, and likes to answer near the last move.

    The position must have no win in one.
    """

    def __init__(self, line: Line, random: Random) -> None:
        position, priors = line.position, line.priors
        board, cells = position.board, list(priors) or blocks(position) or living_moves(position)
        last = board.bits[position.moves[-1]]
        nearness = dict.fromkeys(board.named(beside_or_bridged(board, last)), _BRIDGED)
        nearness |= dict.fromkeys(board.named(board.spread(last)), _BESIDE)
        self._appeal = {
            cell: sqrt(priors.get(cell, 0) + _ALWAYS_POSSIBLE) * nearness.get(cell, 1) for cell in cells
        }
        model = model_of(board, dice=False, closed_centre=False)
        self._search = Search(position, cells, model, random, _TREE_NODES)

    def think(self) -> None:
        self._search.run(BATCH)

    def odds(self) -> dict[str, float]:
        """Each answer's likelihood, on no fixed scale."""
        shares = self._search.shares()
        return {
            cell: appeal * (shares[cell] + _ALWAYS_POSSIBLE) ** _TRUST_IN_PLAYOUTS
            for cell, appeal in self._appeal.items()
        }
