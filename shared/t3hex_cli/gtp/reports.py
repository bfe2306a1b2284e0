"""What `t3hex match` prints."""

from collections.abc import Sequence
from pathlib import Path

from t3hex.log.events import EndReason
from t3hex.rules import T3
from t3hex_cli.gtp.match import Played
from t3hex_cli.gtp.score import EngineStats, score
from t3hex_cli.output import emit, note, printable, say, table

_ENGINES = ("first", "second")


def report_game(games: Sequence[Played], planned: int, file: Path, *, as_json: bool) -> None:
    """Prints the result of the last game in `games`."""
    game, wins = games[-1], sum(each.first_won for each in games)
    position, names, outcome, _ = game.record
    resigned = outcome is not None and outcome.reason is EndReason.RESIGN
    winner = _ENGINES[not game.first_won]
    if as_json:
        emit(
            {
                "game": game.fixture.number,
                "first_side": T3.side_names[game.fixture.first_side],
                "opening": game.fixture.opening,
                "moves": position.moves,
                "winner": T3.side_names[game.winner],
                "winning_engine": winner,
                "reason": "forfeit" if game.fault else "resign" if resigned else "chain",
                "fault": game.fault or None,
                "file": str(file),
            }
        )
        return
    loser = names[game.winner.other]
    ending = f": {loser} {game.fault}" if game.fault else f": {loser} resigned" if resigned else ""
    opening = f" ({' '.join(game.fixture.opening)})" if game.fixture.opening else ""
    note(
        printable(
            f"[{len(games)}/{planned}] {wins}-{len(games) - wins}  Game {game.fixture.number}{opening}: "
            f"{names[game.winner]} ({winner}) won as the {T3.side_names[game.winner].capitalize()} "
            f"after {len(position.moves)} moves{ending}."
        )
    )


def report_score(games: Sequence[Played], planned: int, seed: int | None, *, as_json: bool) -> None:
    if not games:
        return
    result = score(games)
    by_engine = dict(zip(_ENGINES, (result.first, result.second), strict=True))
    if as_json:
        totals = {"games": result.games, "planned": planned, "seed": seed}
        share = {"score": result.share, "interval": [round(end, 4) for end in result.interval]}
        emit(totals | share | {engine: _as_object(stats) for engine, stats in by_engine.items()})
        return
    if result.games < planned:
        say(f"Stopped after {result.games} of {planned} games.")
    sides = [f"As {name.capitalize()}" for name in T3.side_names]
    rows = (
        [key, s.name, s.wins, *s.wins_as, s.forfeits, f"{s.mean_seconds:.2f} s", f"{s.longest_seconds:.2f} s"]
        for key, s in by_engine.items()
    )
    table(["", "Engine", "Wins", *sides, "Forfeits", "Mean move", "Longest"], rows)
    low, high = result.interval
    say(
        f"{printable(result.first.name)} (first) won {result.first.wins} of {result.games}: {result.share:.1%}, "
        f"with a 95% confidence interval of {low:.1%} to {high:.1%} (Wilson, allowing for paired games)."
    )


def _as_object(stats: EngineStats) -> dict[str, object]:
    return {
        "name": stats.name,
        "wins": stats.wins,
        "wins_as": dict(zip(T3.side_names, stats.wins_as, strict=True)),
        "forfeits": stats.forfeits,
        "mean_seconds": round(stats.mean_seconds, 4),
        "longest_seconds": round(stats.longest_seconds, 4),
    }
