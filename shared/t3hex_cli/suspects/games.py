"""The rated games that are searched for cheating, and what is found."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from t3hex.client import Operator
from t3hex.log.entries import entries_in, void_of
from t3hex.log.game_log import GameLog
from t3hex.log.state import State
from t3hex.rules import Side
from t3hex.rules.rating import LOSS, WIN
from t3hex_cli.terminal.progress import Progress


class RatedGame(NamedTuple):
    game_id: str
    end_time: int
    size: int
    moves: tuple[str, ...]
    winner: Side
    winner_id: str
    loser_id: str
    by_chain: bool

    @staticmethod
    def of(game_id: str, state: State) -> "RatedGame":
        winner = state.outcome.winner if state.outcome else None
        assert winner is not None
        position, players = state.position, state.terms.players
        ids = players[winner], players[winner.other]
        return RatedGame(
            game_id, state.time, position.size, position.moves, winner, *ids, position.winner is not None
        )


class Suspect(NamedTuple):
    """`game_ids` has the most telling games first."""

    player_id: str
    kind: Literal["thrown", "engine"]
    evidence: str
    game_ids: list[str]


async def rated_games(operator: Operator, since: int) -> list[RatedGame]:
    """Returns those that count, newest first."""
    games, progress, read = [], Progress("Reading"), 0
    async for page in operator.logs():
        for log in page.logs:
            start = GameLog(log.game_id, (entries := entries_in(log))[:1]).state
            if start and start.terms.rated and start.time >= since and not void_of(log):
                state = GameLog(log.game_id, entries).state
                games += [RatedGame.of(log.game_id, state)] if state and state.moves_ratings else []
        progress.show(read := read + len(page.logs), page.next_page_token)
    progress.clear()
    return sorted(games, key=lambda game: -game.end_time)


def best_players(games: Sequence[RatedGame], count: int) -> list[str]:
    gains: Counter[str] = Counter()
    for game in games:
        gains.update({game.winner_id: WIN, game.loser_id: LOSS})
    return [player_id for player_id, gain in gains.most_common(count) if gain > 0]
