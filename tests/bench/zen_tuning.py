"""A changed Master against the usual one on 8 × 8: `python -m tests.bench.zen_tuning CHANGE...`.

A change is a field of `ProverTuning`, as in `exploration=1.5`, a file of weights, or `playouts` for Dice Hex's search.
"""

import argparse
from pathlib import Path
from random import Random

from t3hex import T3, Position, Side, Zen
from t3hex_cli.gtp.schedule import random_openings, schedule
from t3hex_zen.engine import playout_move
from t3hex_zen.master import master_move
from t3hex_zen.prover import TUNING, Prover
from t3hex_zen.tactics import wins_in_one
from t3hex_zen.weights import read_weights
from tests.bench.zen_strength import for_seconds, report
from tests.unit.zen.games import Player, finish


def master(change: str, seconds: float) -> Player:
    tuning, weights = TUNING, None
    if change.endswith(".npz"):
        with Path(change).open("rb") as file:
            weights = read_weights(file)
    elif "=" in change:
        field, value = change.split("=")
        tuning = tuning._replace(**{field: float(value)})
    elif change not in ("", "playouts"):
        raise SystemExit(f"{change} is not a change.")

    def player(position: Position, random: Random) -> str:
        if wins := wins_in_one(position):
            return wins[0]
        if change == "playouts":
            return playout_move(position, Zen.MASTER, random, for_seconds(seconds), dice=False)
        return master_move(position, random, for_seconds(seconds), Prover(tuning, weights))

    return player


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("changes", nargs="+")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.03, help="a move")
    options = parser.parse_args()
    for change in options.changes:
        changed, usual, won = master(change, options.seconds), master("", options.seconds), 0
        for game in schedule(random_openings(8, 2, seed=0), options.games):
            players: dict[Side, Player] = {game.first_side: changed, game.first_side.other: usual}
            won += (
                finish(T3.start(8).play(*game.opening), players, Random(game.number)).winner
                is game.first_side
            )
        report(change, won, options.games)


if __name__ == "__main__":
    main()
