"""Zen's strength and speed: `python -m tests.bench.zen_strength [PART...]`."""

import argparse
import json
import time
from collections.abc import Callable
from math import sqrt
from pathlib import Path
from random import Random
from statistics import median

from t3hex import DICE, T3, Position, Zen
from t3hex_zen import choose_move, warm_up
from t3hex_zen.encoding import model_of
from t3hex_zen.engine import PLANS
from t3hex_zen.search import BATCH, Search
from tests.unit.zen.games import ignoring_dice, random_game, random_mover, rolled, wins, zen

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors"
BOARDS = (T3.start(6), T3.start(8), DICE.start())


def report(title: str, won: int, games: int) -> None:
    """With Wilson's 95% interval, which stays honest near 100%."""
    z, rate = 1.96, won / games
    middle = (won + z * z / 2) / (games + z * z)
    margin = z * sqrt(games * rate * (1 - rate) + z * z / 4) / (games + z * z)
    print(f"{title}: {won}/{games}, {rate:.1%} ({middle - margin:.1%} to {middle + margin:.1%})", flush=True)


def name(position: Position) -> str:
    return f"{position.variant.title} {position.size} × {position.size}"


def for_seconds(seconds: float) -> Callable[[], bool]:
    deadline = time.thread_time() + seconds
    return lambda: time.thread_time() < deadline


def matches(start: Position, options: argparse.Namespace) -> None:
    master, calm = zen(Zen.MASTER, options.batches - 1), zen(Zen.CALM)
    pairs = {"Calm v random": (calm, random_mover), "Master v Calm": (master, calm)}
    if start.variant.has_dice:
        pairs["Master v dice ignored"] = (master, ignoring_dice(options.batches - 1))
    for title, players in pairs.items():
        report(f"{name(start)}, {title}", wins(*players, start, options.games), options.games)


def t3(options: argparse.Namespace) -> None:
    for offer in T3.offers:
        matches(T3.start(offer.size), options)


def dice(options: argparse.Namespace) -> None:
    matches(DICE.start(), options)


def speed(options: argparse.Namespace) -> None:
    for start in BOARDS:
        position, plan = rolled(start, Random(0)), PLANS[start.variant]
        model = model_of(start.board, dice=plan.dice, closed_centre=plan.closed_centre)
        search = Search(position, position.legal_moves, model, Random(0))
        keep_thinking, batches = for_seconds(2), []
        while keep_thinking():
            began = time.thread_time()
            search.run(BATCH)
            batches.append(time.thread_time() - began)
        rate = search.playouts / sum(batches)
        print(f"{name(start)}: {rate:,.0f} playouts a second; between polls, {spread(batches)}")
    for start in (T3.start(4), *BOARDS):
        positions = [position for seed in range(40) for position in random_game(start, Random(seed))]
        for level in Zen:
            times = []
            for position in positions:
                began = time.thread_time()
                choose_move(position, level, seed=0, keep_thinking=lambda: False)
                times.append(time.thread_time() - began)
            print(f"{name(start)}, {level.display_name} with no time: {spread(times)}")


def spread(seconds: list[float]) -> str:
    return f"median {median(seconds) * 1000:.2f} ms, longest {max(seconds) * 1000:.2f} ms"


def solved(options: argparse.Namespace) -> None:
    paths = sorted(VECTORS.glob("solved-*.jsonl"))
    if not paths:
        print(f"No solved positions in {VECTORS}.")
    for path in paths:
        cases = [json.loads(line) for line in path.read_text().splitlines()]
        kept = 0
        for case in cases:
            position = T3.start(case["size"]).play(*case["moves"])
            move = choose_move(position, Zen.MASTER, seed=0, keep_thinking=for_seconds(options.seconds))
            kept += move in case["winning_moves"]
        report(f"{path.name}, wins kept at {options.seconds:g} s a move", kept, len(cases))


PARTS = {part.__name__: part for part in (speed, t3, dice, solved)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them if none is named")
    parser.add_argument("--games", type=int, default=400, help="in each match")
    parser.add_argument("--batches", type=int, default=10, help=f"of {BATCH} playouts, for a move in a match")
    parser.add_argument("--seconds", type=float, default=1.0, help="of processor time, for a solved position")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    warm_up()
    print(f"In matches Master has at most {options.batches * BATCH} playouts a move. Intervals are 95%.")
    for part in options.parts or PARTS:
        PARTS[part](options)


if __name__ == "__main__":
    main()
