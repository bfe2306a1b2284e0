"""Master against MoHex, and judged by its solver: `python -m tests.bench.zen_mohex PROGRAM [PART...]`.

PROGRAM is a `mohex` built from cgao3/benzene-vanilla-cmake. The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import shlex
import sys
import time
from pathlib import Path
from random import Random

from t3hex import T3, Position, Side, Zen
from t3hex.records import read_records, write_sgf
from t3hex_cli.gtp.match import Conditions, Played, play_match
from t3hex_cli.gtp.process import Engine
from t3hex_cli.gtp.remote import Remote
from t3hex_cli.gtp.schedule import every_opening, random_openings, schedule
from t3hex_cli.gtp.score import score
from t3hex_cli.gtp.words import COLOURS
from t3hex_zen import choose_move, warm_up
from t3hex_zen.prover import Prover
from tests.bench.zen_strength import for_seconds, report

JUDGED_PLIES = {6: range(2, 9), 8: range(9, 15)}
SOLVED_OPENINGS = {7: T3.start(7).legal_moves[:25], 8: ("d4", "e4")}
SECONDS_TO_FIND_A_WIN = 4
SECONDS_TO_JUDGE_A_MOVE = 120


async def play(title: str, fixtures, conditions: Conditions, options: argparse.Namespace, share=1.0) -> float:
    """Master's share of the games, or 0 if either engine forfeited one. It has this share of MoHex's time."""
    zen = Engine(f"{shlex.quote(sys.executable)} -m t3hex_cli gtp --seconds {share * options.seconds}")
    mohex = Engine(options.program, [f"param_mohex max_time {options.seconds}", "param_mohex num_threads 1"])
    folder = options.folder / f"{conditions.size}{'' if share == 1 else '-quick'}"
    folder.mkdir(parents=True, exist_ok=True)
    games: list[Played] = []

    def keep(game: Played) -> None:
        games.append(game)
        (folder / f"{options.seed}-{game.fixture.number:03}.sgf").write_text(write_sgf(game.record))
        print(
            f"{sum(each.first_won for each in games)} of {len(games)} {game.fault}", end="\r", file=sys.stderr
        )

    result = score(await play_match(zen, mohex, fixtures, conditions, on_game=keep))
    low, high = result.interval
    print(f"{title}: {result.first.wins}/{result.games}, {result.share:.1%} ({low:.1%} to {high:.1%})")
    for each in (result.first, result.second):
        times = f"{each.mean_seconds:.2f} s a move, at most {each.longest_seconds:.2f} s"
        print(f"  {each.name}: wins by side {each.wins_as}, {each.forfeits} forfeits, {times}", flush=True)
    return 0 if any(game.fault for game in games) else result.share


async def six(options: argparse.Namespace) -> bool:
    fixtures = schedule(every_opening(6), 36, [Side.LEFT_RIGHT])
    return await play("6 × 6, as the T3rminators", fixtures, Conditions(6, swap=True), options) == 1


async def eight(options: argparse.Namespace) -> bool:
    fixtures = schedule(random_openings(8, 2, options.seed), options.games)
    return await play("8 × 8", fixtures, Conditions(8), options) >= 0.65


async def quick(options: argparse.Namespace) -> bool:
    fixtures = schedule(random_openings(8, 2, options.seed), options.games)
    return await play("8 × 8, with a tenth of the time", fixtures, Conditions(8), options, 0.1) >= 0.6


async def swap(options: argparse.Namespace) -> bool:
    fixtures = schedule(every_opening(8), 64, [Side.LEFT_RIGHT])
    return await play("8 × 8, as the T3rminators", fixtures, Conditions(8, swap=True), options) == 1


async def winner(solver: Remote, position: Position, seconds: float) -> Side | None:
    """By benzene's proof-number search. None if it runs out of time."""
    if position.winner is not None:
        return position.winner
    commands = [f"boardsize {position.size} {position.size}", f"param_dfpn timelimit {seconds}"]
    for side in Side:
        commands += [f"play {COLOURS[side]} {cell}" for cell in position.board.named(position.pieces[side])]
    for command in commands:
        await solver.ask(command, 60)
    colour = await solver.ask(f"dfpn-solve-state {COLOURS[position.to_move]}", seconds + 60)
    return next((side for side in Side if COLOURS[side] == colour), None)


def positions_to_judge(size: int, options: argparse.Namespace) -> list[Position]:
    """On 8 × 8, one from each saved game, with its winner to move. On 6 × 6, random ones."""
    random, start = Random(options.seed), T3.start(size)
    if size == 6:
        counts = random.choices(JUDGED_PLIES[6], k=options.games)
        return [start.play(*random.sample(start.legal_moves, count)) for count in counts]
    positions = []
    for path in sorted((options.folder / "8").glob("*.sgf"))[: options.games]:
        (record,) = read_records(path.read_text())
        plies = [ply for ply in JUDGED_PLIES[8] if ply % 2 == record.outcome.winner]
        positions.append(start.play(*record.position.moves[: random.choice(plies)]))
    return positions


async def judged(options: argparse.Namespace) -> bool:
    """A move that the solver cannot judge counts as a miss."""
    warm_up()
    solver, met = await Remote.start(options.program), True
    try:
        for size, target in ((6, 1), (8, 0.98)):
            kept = won = 0
            for position in positions_to_judge(size, options):
                if await winner(solver, position, SECONDS_TO_FIND_A_WIN) is not position.to_move:
                    continue
                move = choose_move(position, Zen.MASTER, seed=0, keep_thinking=for_seconds(options.seconds))
                after = await winner(solver, position.play(move), SECONDS_TO_JUDGE_A_MOVE)
                won, kept = won + 1, kept + (after is position.to_move)
                if after is not position.to_move:
                    print(f"  {move} {'is unsolved' if after is None else 'loses'} after", *position.moves)
            if not won:
                sys.exit(f"There is no solved position on {size} × {size}. Run the part `eight` first.")
            report(f"{size} × {size}, wins kept", kept, won)
            met &= kept >= target * won
    finally:
        await solver.close()
    return met


async def solvers(options: argparse.Namespace) -> bool:
    """Both solve the same openings, each afresh and with no book. They must agree."""
    warm_up()
    solver, agree = await Remote.start(options.program), True
    try:
        for size, cells in SOLVED_OPENINGS.items():
            ours = theirs = unsolved = 0
            for position in (T3.start(size).play(cell) for cell in cells):
                await solver.ask("dfpn-clear-tt", 60)
                began = time.monotonic()
                (line := Prover(capacity=1 << 20).line(position)).think(lambda: True)
                middle = time.monotonic()
                side = await winner(solver, position, SECONDS_TO_JUDGE_A_MOVE)
                ours, theirs = ours + middle - began, theirs + time.monotonic() - middle
                unsolved += side is None
                agree &= line.is_proven and side in (
                    None,
                    position.to_move if line.is_won else position.to_move.other,
                )
            times = f"Zen {ours:.1f} s, benzene {theirs:.1f} s with {unsolved} unsolved"
            print(f"{size} × {size}, {len(cells)} openings: {times}", flush=True)
    finally:
        await solver.close()
    return agree


PARTS = {part.__name__: part for part in (six, swap, eight, quick, judged, solvers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them if none is named")
    parser.add_argument(
        "--games", type=int, default=400, help="on 8 × 8, and positions to judge on each board"
    )
    parser.add_argument("--seconds", type=float, default=1.0, help="a move")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=Path("build/mohex"), help="for the games")
    options = parser.parse_args()
    options.program += " --use-logfile=0"
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    missed = [part for part in options.parts or PARTS if not asyncio.run(PARTS[part](options))]
    sys.exit(f"Missed: {', '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
