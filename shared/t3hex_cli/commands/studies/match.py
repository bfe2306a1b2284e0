"""`t3hex match`."""

import secrets
from pathlib import Path

import click

from t3hex.records import write_sgf
from t3hex.rules import T3, Side
from t3hex.rules.board import SIZES
from t3hex_cli.gtp.folders import folder_for_games
from t3hex_cli.gtp.match import Conditions, Played, play_match
from t3hex_cli.gtp.process import Engine
from t3hex_cli.gtp.reports import report_game, report_score
from t3hex_cli.gtp.schedule import every_opening, random_openings, schedule
from t3hex_cli.launcher.signals import unless_stopped
from t3hex_cli.options import SECONDS, asynchronous, gtp_option, json_option
from t3hex_cli.output import EXIT_INTERRUPTED, note

_GAMES = 20
_OPENING_MOVES = 2


@click.command()
@click.argument("first")
@click.argument("second")
@click.option("--size", type=click.IntRange(SIZES[0], SIZES[-1]), default=8, show_default=True)
@click.option(
    "--games", type=click.IntRange(1, 1_000_000), help=f"Default: {_GAMES}, or all of --every-opening."
)
@click.option(
    "--opening-moves",
    type=click.IntRange(0),
    help=f"Random moves to begin with. Default: {_OPENING_MOVES}, or 1 with --swap.",
)
@click.option("--every-opening", "every", is_flag=True, help="Begin with each cell in turn instead.")
@click.option("--seed", type=int, help="Fixes the random openings.")
@click.option(
    "--side",
    type=click.Choice(T3.side_names, case_sensitive=False),
    help="FIRST's side. Default: both, in each opening.",
)
@click.option("--swap", is_flag=True, help="Play with the swap rule.")
@gtp_option("--first-setup", "A command for FIRST.")
@gtp_option("--second-setup", "A command for SECOND.")
@click.option(
    "--timeout", type=SECONDS, default=60, show_default=True, help="An engine silent this long forfeits."
)
@click.option("--jobs", type=click.IntRange(1, 256), default=1, show_default=True, help="Games at once.")
@click.option(
    "--sgf",
    "named_folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the games. Default: a new one, named for the time.",
)
@json_option
@asynchronous
async def match(
    first: str,
    second: str,
    size: int,
    games: int | None,
    opening_moves: int | None,
    every: bool,
    seed: int | None,
    side: str | None,
    swap: bool,
    first_setup: tuple[str, ...],
    second_setup: tuple[str, ...],
    timeout: float,  # noqa: ASYNC109
    jobs: int,
    named_folder: Path | None,
    as_json: bool,
) -> None:
    """Play two GTP engines against each other.

    FIRST and SECOND are command lines: t3hex match 't3hex gtp' 't3hex gtp --level calm'
    """
    if every and (opening_moves is not None or seed is not None):
        raise click.UsageError("--every-opening goes with neither --opening-moves nor --seed.")
    if swap and (opening_moves or 0) > 1:
        raise click.UsageError("The swap is the second move, so --swap needs --opening-moves 0 or 1.")
    sides = [T3.side_named(side)] if side else list(Side)
    if every:
        fixtures = schedule(every_opening(size), games or size * size * len(sides), sides)
    else:
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        moves = (1 if swap else _OPENING_MOVES) if opening_moves is None else opening_moves
        fixtures = schedule(random_openings(size, moves, seed), games or _GAMES, sides)
    played: list[Played] = []

    def keep(game: Played) -> None:
        played.append(game)
        file = folder / f"game-{game.fixture.number:0{len(str(len(fixtures)))}}.sgf"
        file.write_text(write_sgf(game.record), encoding="utf-8")
        report_game(played, len(fixtures), file, as_json=as_json)

    async def run() -> None:
        engines = Engine(first, first_setup), Engine(second, second_setup)
        await play_match(*engines, fixtures, Conditions(size, swap, timeout), jobs=jobs, on_game=keep)

    seeded = "" if seed is None else f", with --seed {seed}"
    length = f"{len(fixtures)} game{'s' * (len(fixtures) > 1)}"
    with folder_for_games(named_folder) as folder:
        note(f"Starting the engines for {length} on {size}x{size}{seeded}. The games go into {folder}.")
        try:
            finished = await unless_stopped(run())
        finally:
            report_score(played, len(fixtures), seed, as_json=as_json)
    if not finished:
        raise click.exceptions.Exit(EXIT_INTERRUPTED)
