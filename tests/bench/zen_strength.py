"""Zen's strength, speed and memory: `python -m tests.bench.zen_strength [PART...]`.

The exit status is 1 if a target is missed.
"""

import argparse
import json
import resource
import sys
import time
from collections.abc import Callable
from itertools import permutations
from math import sqrt
from pathlib import Path
from random import Random
from statistics import median

from t3hex import DICE, T3, Position, Side, Zen
from t3hex_zen import choose_move, warm_up
from t3hex_zen.book import shipped_book
from t3hex_zen.encoding import model_of
from t3hex_zen.openings import winning_openings
from t3hex_zen.prover import Prover
from t3hex_zen.search import Search
from t3hex_zen.studies.analysis import Analyst
from tests.unit.zen.beginners import aimless_moves, bridge_player, path_player
from tests.unit.zen.games import OPEN, finish, ignoring_dice, random_game, random_mover, rolled, wins, zen

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors"


def report(title: str, won: int, games: int) -> None:
    """With Wilson's 95% interval, which stays honest near 100%."""
    z, rate = 1.96, won / games
    middle = (won + z * z / 2) / (games + z * z)
    margin = z * sqrt(games * rate * (1 - rate) + z * z / 4) / (games + z * z)
    print(f"{title}: {won}/{games}, {rate:.1%} ({middle - margin:.1%} to {middle + margin:.1%})", flush=True)


def name(position: Position) -> str:
    return f"{position.variant.display_name} {position.size} × {position.size}"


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


def calm(options: argparse.Namespace) -> None:
    """Against beginners. An aimless move is one that no person would think of."""
    for start in (T3.start(4), T3.start(6), T3.start(8), DICE.start()):
        for player in (path_player, bridge_player):
            title = f"{name(start)}, {player.__name__.replace('_', ' ')} v Calm"
            report(title, won := wins(player, zen(Zen.CALM), start, options.games), options.games)
        if start.variant is T3 and start.size > 4:
            require(0.4 <= won / options.games <= 0.6, "the bridge player does not win about half")
        for title, player in (("Calm", zen(Zen.CALM)), ("random play", random_mover)):
            aimless = aimless_moves(player, start, options.games // 4)
            report(f"{name(start)}, aimless moves of {title}", sum(aimless), len(aimless))


def book(options: argparse.Namespace) -> None:
    """After each opening, Master must hold a proven win at every move, against each kind of defence."""
    start, analysed = T3.start(8), []
    for cell in start.legal_moves[:32]:
        began, asked = time.thread_time(), for_seconds(options.seconds)
        line = Prover().line_by_book(start.play(cell), shipped_book(), Side)
        line.think(asked)
        analysed += [time.thread_time() - began] if line.is_proven else []
    print(f"Openings proven: {len(analysed)} of 32; {spread(analysed)}")
    times, unproven = [], []

    def proving_master(position: Position, random: Random) -> str:
        if len(position.moves) > 1:
            began = time.thread_time()
            line = Prover().line_by_book(position, shipped_book(), [position.to_move])
            line.think(for_seconds(options.seconds))
            times.append(time.thread_time() - began)
            if not line.is_won:
                unproven.append(position)
                print("  not proven after", *position.moves, flush=True)
        return choose_move(position, Zen.MASTER, seed=0, keep_thinking=for_seconds(options.seconds))

    def with_slips(position: Position, random: Random) -> str:
        return (random_mover if random.random() < 0.25 else zen(Zen.MASTER, 10))(position, random)

    won = 0
    for game in range(options.games):
        soldiers = (zen(Zen.MASTER, 10), with_slips)[game // 64 % 2]
        players = {Side.TOP_BOTTOM: soldiers, Side.LEFT_RIGHT: proving_master}
        won += (
            finish(start.play(start.legal_moves[game % 64]), players, Random(game)).winner is Side.LEFT_RIGHT
        )
    report("8 × 8, Master as the T3rminators", won, options.games)
    print(f"Its positions: {len(times) - len(unproven):,} of {len(times):,} proven; {spread(times)}")
    require(len(analysed) == 32 and won == options.games and not unproven, "the book has a gap")


def dice(options: argparse.Namespace) -> None:
    matches(DICE.start(), options)


def speed(options: argparse.Namespace) -> None:
    position, prover = OPEN, Prover()
    prover.line(position).think(for_seconds(2))
    print(f"{name(position)}: {prover.graph.used[0] / 2:,.0f} positions a second")
    position = rolled(DICE.start(), Random(0))
    search = Search(
        position, position.legal_moves, model_of(position.board, dice=True, closed_centre=True), Random(0)
    )
    search.think(for_seconds(2))
    print(f"{name(position)}: {search.playouts / 2:,.0f} playouts a second")
    for start in (*(T3.start(offer.size) for offer in T3.offers), DICE.start()):
        positions = [position for seed in range(20) for position in random_game(start, Random(seed))]
        for level in Zen:
            times = [timed(each, level) for each in positions]
            print(f"{name(start)}, {level.display_name} with no time: {spread(times)}")


def timed(position: Position, level: Zen) -> float:
    began = time.thread_time()
    choose_move(position, level, seed=0, keep_thinking=lambda: False)
    return time.thread_time() - began


def six(options: argparse.Namespace) -> None:
    """Master solves whatever it meets on 6 × 6. The early positions take longest."""
    start, random = T3.start(6), Random(0)
    openings = [opening for moves in (1, 2) for opening in permutations(start.legal_moves, moves)]
    openings += [random.sample(start.legal_moves, random.randint(3, 6)) for _ in range(options.games)]
    times, most, unsolved = [], 0, 0
    for opening in openings:
        prover, began = Prover(), time.thread_time()
        line = prover.line(start.play(*opening))
        line.think(lambda: True)
        times.append(time.thread_time() - began)
        most, unsolved = max(most, prover.graph.used[0]), unsolved + (not line.is_proven)
    print(f"6 × 6: {unsolved} of {len(times):,} positions unsolved; {spread(times)}; at most {most:,} nodes")
    require(not unsolved and max(times) < 1, "6 × 6 is not always solved within a second")


def seven(options: argparse.Namespace) -> None:
    """Proves Zen's table of openings for 7 × 7, in a larger graph than it plays with."""
    start = T3.start(7)
    for cell in start.legal_moves[:25]:
        line = Prover(capacity=1 << 22).line(start.play(cell))
        line.think(lambda: True)
        print(
            f"7 × 7, {cell}: {'wins' if line.is_lost else 'loses'}, {line.prover.graph.used[0]:,} nodes",
            flush=True,
        )
        require(
            line.is_proven and line.is_lost == (cell in winning_openings(start.board)), f"{cell} on 7 × 7"
        )


def memory(options: argparse.Namespace) -> None:
    """As in a bot worker: an analysis fills its graph, and then moves fill theirs."""
    position, analyst = OPEN, Analyst(0)
    analyst.analyse(position, lambda: True)
    for each in (position, rolled(DICE.start(), Random(0))) * 2:
        choose_move(each, Zen.MASTER, seed=0, keep_thinking=lambda: True)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{name(each)}, with no limit of time: {peak:.0f} MiB at the peak", flush=True)
    require(peak < 500, "over 500 MiB")


def require(met: bool, miss: str) -> None:
    if not met:
        sys.exit(f"Missed: {miss}.")


def spread(seconds: list[float]) -> str:
    return f"median {median(seconds) * 1000:.2f} ms, longest {max(seconds) * 1000:.2f} ms"


def solved(options: argparse.Namespace) -> None:
    paths = sorted(VECTORS.glob("solved-*.jsonl"))
    if not paths:
        sys.exit(f"There are no solved positions in {VECTORS}.")
    for path in paths:
        cases = [json.loads(line) for line in path.read_text().splitlines()]
        kept = 0
        for case in cases:
            position = T3.start(case["size"]).play(*case["moves"])
            move = choose_move(position, Zen.MASTER, seed=0, keep_thinking=for_seconds(options.seconds))
            kept += move in case["winning_moves"]
        report(f"{path.name}, wins kept at {options.seconds:g} s a move", kept, len(cases))
        require(kept >= (1 if cases[0]["size"] == 6 else 0.98) * len(cases), path.name)


PARTS = {part.__name__: part for part in (memory, speed, t3, dice, calm, six, seven, book, solved)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them if none is named")
    parser.add_argument("--games", type=int, default=400, help="in each match")
    parser.add_argument("--batches", type=int, default=10, help="looks at the clock for a move in a match")
    parser.add_argument("--seconds", type=float, default=1.0, help="of processor time, for a solved position")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    warm_up()
    for part in options.parts or PARTS:
        PARTS[part](options)


if __name__ == "__main__":
    main()
