"""What each part of the search is worth: `python -m tests.bench.zen_tuning`."""

import argparse
from random import Random

import numpy as np

from t3hex import T3, Position, Side
from t3hex_zen.encoding import model_of
from t3hex_zen.kernels.tree import Tuning
from t3hex_zen.search import TUNING, Search
from t3hex_zen.tactics import blocks, wins_in_one
from tests.bench.zen_strength import report
from tests.unit.zen.games import Player, finish

CHANGES = {
    "playouts ignore bridges": {"bridges": False},
    "RAVE only orders untried moves": {"tuning": TUNING._replace(rave_fade=1000.0, exploration=0.3)},
    "no bonus for shortest ways": {"tuning": TUNING._replace(shortening_bonus=0.0)},
}


def searcher(playouts: int, tuning: Tuning = TUNING, *, bridges: bool = True) -> Player:
    def player(position: Position, random: Random) -> str:
        if forced := wins_in_one(position) or blocks(position):
            return forced[0]
        model = model_of(position.board, dice=False, closed_centre=False)
        if not bridges:
            model = model._replace(bridge_gaps=np.zeros_like(model.bridge_gaps))
        search = Search(position, position.legal_moves, model, random, tuning)
        search.run(playouts)
        return search.best_move()

    return player


def wins_from_openings(player: Player, opponent: Player, games: int) -> int:
    """On 8 × 8, from random two-move openings that are each played from both sides."""
    won = 0
    for game in range(games):
        start, side = T3.start(8).play(*Random(game // 2).sample(T3.start(8).legal_moves, 2)), Side(game % 2)
        won += finish(start, {side: player, side.other: opponent}, Random(game)).winner is side
    return won


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--playouts", type=int, default=2000, help="a move")
    options = parser.parse_args()
    for title, change in CHANGES.items():
        changed, usual = searcher(options.playouts, **change), searcher(options.playouts)
        report(
            f"{title} v the usual search", wins_from_openings(changed, usual, options.games), options.games
        )


if __name__ == "__main__":
    main()
