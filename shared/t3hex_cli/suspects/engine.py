"""Finds players who choose Zen's move too often in positions that need thought."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat

from t3hex.analysis.scope import T3_SIZES
from t3hex.records import Record
from t3hex.rules import T3, Position
from t3hex_cli.suspects.games import RatedGame, Suspect
from t3hex_cli.terminal.progress import Progress
from t3hex_zen.prover import Prover
from t3hex_zen.studies.analysis import Analyst

_GAMES = 20
_BATCHES = 30  # Not a time, so that every machine gives the same answer.
_OPENING_PLIES = 2
_LOST_CHANCE = 0.1
_AS_GOOD = 0.03
_FEWEST_CHOICES = 20
_ENGINE_SHARE = 0.9


def suspects(games: Sequence[RatedGame], player_ids: Sequence[str]) -> list[Suspect]:
    """Only the games on boards that Zen knows are compared."""
    found, progress = [], Progress("Comparing with Zen")
    games = [game for game in games if game.size in T3_SIZES]
    for done, player_id in enumerate(player_ids, 1):
        own = [game for game in games if player_id in (game.winner_id, game.loser_id)][:_GAMES]
        by_game = {game.game_id: list(matches(game, player_id)) for game in own}
        matched, choices = sum(map(sum, by_game.values())), sum(map(len, by_game.values()))
        if choices >= _FEWEST_CHOICES and matched >= _ENGINE_SHARE * choices:
            evidence = (
                f"{matched} of {choices} hard choices ({matched / choices:.0%}) in the last {len(own)} games "
                "were as good as Zen's."
            )
            found.append(
                Suspect(player_id, "engine", evidence, sorted(by_game, key=lambda id: -sum(by_game[id])))
            )
        progress.tell(f"{done} of {len(player_ids)} players")
    progress.clear()
    return found


def matches(game: RatedGame, player_id: str) -> Iterator[bool]:
    """For each hard choice that the player had, whether their move was as good as Zen's."""
    side = game.winner if player_id == game.winner_id else game.winner.other
    positions, analyst, prover = (
        Record(T3.start(game.size).play(*game.moves)).positions(),
        Analyst(0),
        Prover(),
    )
    for position, move in list(zip(positions, game.moves, strict=False))[_OPENING_PLIES:]:
        if position.to_move is side and _needs_thought(prover, position):
            outlook, moves = analyst.analyse(position, partial(next, repeat(True, _BATCHES), False), move)
            if outlook.chance > _LOST_CHANCE:
                yield moves[move].chance >= outlook.chance - _AS_GOOD


def _needs_thought(prover: Prover, position: Position) -> bool:
    """It does not if the connections on the board already settle the game, or leave only one move."""
    line = prover.line(position)
    return not line.is_proven and line.has_choice
